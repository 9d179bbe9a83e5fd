"""What renovation and energy saving have in common: the home that the works are on, and its rate."""

from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.signs import Bar, Words
from bozza.i18n import tr
from bozza.rules.parameters import Table

MAIN_HOME = Need(
    "main_home",
    tr("Are the works on your main home, which you own or hold in usufruct?"),
    likely="yes",
    shared=True,
)
CONDOMINIUM = Need(
    "condominium",
    tr("Are they works on the common parts of a condominium?"),
    likely="no",
    assumed=True,
)
MAIN_HOME_RATE = 3

WORKS_FACTS: dict[str, dict[str, Words]] = {
    "main_home": {
        "no": (
            r"seconda casa|casa (?:per le )?vacanz|(?:immobile|casa|tenut\w) a disposizione",
            r"non (?:e )?(?:adibit\w ad? |l )?abitazione principale|abitazione principale no\b",
            r"(?:immobile|appartamento) locato",
        ),
        "yes": (r"abitazione principale",),
    },
    "condominium": {"yes": (r"parti comuni|millesim|amministrat\w+ (?:pro tempore )?del condominio",)},
}
WORKS_BARS = (
    Bar(
        (r"sconto in fattura|cessione del credito|credito ceduto",),
        tr("With a discount on the invoice or a transfer of the credit, the credit is no longer yours."),
    ),
    Bar(
        (r"bonifico (?:sepa |bancario )?ordinario",),
        tr("Works that were paid by an ordinary transfer do not count, as a rule."),
    ),
)


def on_main_home(inquiry: Inquiry, period: Table) -> bool:
    """Asked only in the years in which it changes the rate."""
    return period.get("main_home_rate") is not None and inquiry.fact(MAIN_HOME).yes


def home_of(inquiry: Inquiry, *, main: bool) -> str:
    """A building's common parts have a cap of their own."""
    home = "main home" if main else inquiry.expense.facts.value("home") or ""
    return f"{home} in common" if inquiry.fact(CONDOMINIUM).yes else home
