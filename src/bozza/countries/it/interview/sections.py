"""The four parts of the interview."""

from bozza.i18n import tr
from bozza.rules.interview import Section

FAMILY = Section(
    name="family",
    label=tr("Family"),
    question=tr("Do you have dependants to add?"),
    reminder=tr("Do you have children or other dependants whom the CU does not list? Add them: `bozza add dependant`."),
)
PROPERTY = Section(
    name="property",
    label=tr("Homes and land"),
    question=tr("Do you have homes or land to add?"),
    reminder=tr("Do you own a home, even the one you live in, or land? Add them: `bozza add home`, `bozza add land`."),
)
INCOME = Section(
    name="income",
    label=tr("Other income"),
    question=tr("Did you have income besides pay and pension?"),
    reminder=tr(
        "Did you have other income, such as occasional work, unemployment benefit or income abroad? It must be "
        "declared: add its paper, or `bozza add other_income`."
    ),
)
COSTS = Section(
    name="costs",
    label=tr("Costs"),
    question=tr("These costs lower your tax. Do you have any to add?"),
    reminder=tr(
        "Rent, school, children's sport, insurance, transport passes, gifts and building works can lower the "
        "tax: `bozza add` goes through them."
    ),
)
SECTIONS = (FAMILY, PROPERTY, INCOME, COSTS)
