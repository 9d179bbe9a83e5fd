"""The form for a dependant."""

from decimal import Decimal

from bozza.countries.it.expenses.need import Need
from bozza.countries.it.interview.blanks import blank, name_blank
from bozza.countries.it.interview.sections import FAMILY
from bozza.countries.it.law.years import law_of
from bozza.i18n import tr
from bozza.rules.interview import Blank, Topic

DEPENDANT = "dependant"
LABEL = tr("Dependant")
CELLS = ("FAM2", "FAM1", "E1.2")
# The form's letter for each.
RELATIONS = {"child": "F", "disabled_child": "D", "spouse": "C", "parent": "G", "other": "A"}

RELATION = Need(
    "relation",
    tr("Who is it?"),
    "choice",
    "child",
    {
        "child": tr("A child"),
        "disabled_child": tr("A child with a disability"),
        "spouse": tr("My husband or wife"),
        "parent": tr("A parent or grandparent who lives with me"),
        "other": tr("Another relative who lives with me"),
    },
)
BORN = Need("born", tr("What is their date of birth?"), "date")
MONTHS = Need(
    "months",
    tr("For how many months of {year} did you keep them?"),
    "integer",
    "12",
    maximum=12,
)
SHARE = Need(
    "share",
    tr("What percentage of their keep is yours? Between two parents it is usually 50."),
    "integer",
    maximum=100,
)

_HINT = tr("A dependant had an income of up to €{most} in {year}, or €{young} for a child of up to {age}.")
_CODE = tr("Their tax code")
_NAME = tr("What is their name?")


def dependant_topic(year: int) -> Topic:
    law = law_of(year).parameters["dependants"]
    most, young, age = (Decimal(law[name].value) for name in ("income", "young_child_income", "young_child_age"))
    blanks = (
        blank(RELATION, year),
        name_blank(_NAME),
        Blank(key="tax_code", text=_CODE, type="code", identity="tax_code"),
        blank(MONTHS, year),
        blank(SHARE, year, only_if=(RELATION.name, *(each for each in RELATIONS if each != "spouse"))),
        blank(BORN, year, seldom=True),
    )
    hint = _HINT.format(year=year, most=most, young=young, age=age)
    return Topic(name=DEPENDANT, section=FAMILY, label=LABEL, hint=hint, blanks=blanks, cells=CELLS)
