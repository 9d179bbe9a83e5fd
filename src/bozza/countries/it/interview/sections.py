"""The four parts of the interview."""

from bozza.i18n import tr
from bozza.rules.interview import Section

FAMILY = Section(
    name="family",
    label=tr("Family"),
    question=tr("Do you have any other dependants?"),
    reminder=tr("Do you have children or other dependants whom the CU does not list? Add them: `bozza add dependant`."),
)
PROPERTY = Section(
    name="property",
    label=tr("Homes and land"),
    question=tr("Do you own any other homes or land?"),
    reminder=tr("Do you own a home, even the one you live in, or land? Add them: `bozza add home`, `bozza add land`."),
)
INCOME = Section(
    name="income",
    label=tr("Income besides pay and pension"),
    question=tr("Did you have any other income?"),
    reminder=tr(
        "Did you have other income, such as occasional work, unemployment benefit or income abroad? It must be "
        "declared: add its paper, or `bozza add other_income`."
    ),
)
COSTS = Section(
    name="costs",
    label=tr("Costs that lower your tax"),
    question=tr("Did you pay any more of these costs?"),
    reminder=tr(
        "Rent, school, children's sport, insurance, transport passes, gifts and building works can lower the "
        "tax: `bozza add` goes through them."
    ),
)
SECTIONS = (FAMILY, PROPERTY, INCOME, COSTS)
