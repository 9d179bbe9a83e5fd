"""A home, land and other income: what each form asks, and the row that its answers fill."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from bozza.core.money import whole_euros
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.interview.blanks import blank
from bozza.countries.it.interview.sections import INCOME, PROPERTY
from bozza.countries.it.law.incomes import taxed_part_of_rent, young_author_age
from bozza.i18n import Text, tr
from bozza.rules.dossier import Cells
from bozza.rules.interview import AMOUNT, Section, Topic

# Gives a fact as the person stated it, or asks for it.
Told = Callable[[Need], str]


@dataclass(frozen=True)
class RowTopic:
    """A topic of the interview whose answers fill one row.

    `row` gives a group of the form and its columns, given the year and the taxpayer's age. It is one of `groups`.
    """

    name: str
    section: Section
    label: Text
    hint: Text
    needs: tuple[Need, ...]
    groups: tuple[str, ...]
    row: Callable[[Told, int, int | None], tuple[str, Cells]]
    only_if: Mapping[str, tuple[str, ...]]

    def topic(self, year: int) -> Topic:
        blanks = tuple(blank(need, year, only_if=self.only_if.get(need.name, ())) for need in self.needs)
        return Topic(
            name=self.name, section=self.section, label=self.label, hint=self.hint, blanks=blanks, cells=self.groups
        )


def _euros(amount: str, part: Decimal = Decimal(1)) -> int:
    return whole_euros(Decimal(amount or 0) * part)


def _share(percent: str) -> int | str:
    return int(percent) if percent.isdecimal() else f"{round(Decimal(percent), 2).normalize():f}"


_DAYS = Need(
    "days",
    tr("For how many days of {year}?"),
    "integer",
    "365",
    maximum=365,
)
_OWNED = Need("share", tr("What percentage is yours?"), "percent", "100", maximum=100)

_CADASTRAL = Need(
    "cadastral_income",
    tr("What is its cadastral income (rendita)? It is on the visura or on the deed."),
    "money",
)
_USES = {"main_home": 1, "annex": 5, "own_use": 2, "let": 3, "let_agreed": 8, "relative": 10, "other": 9}
_USE = Need(
    "use",
    tr("How did you use it in {year}?"),
    "choice",
    "main_home",
    {
        "main_home": tr("I live there"),
        "annex": tr("It is the garage or cellar of where I live"),
        "own_use": tr("It is a second home, not let"),
        "let": tr("I let it at a free rent"),
        "let_agreed": tr("I let it at an agreed rent"),
        "relative": tr("A relative lives there for free"),
        "other": tr("It is a shop or the like, not let"),
    },
)
_RENT = Need(
    "rent",
    tr("How much is the rent of {year}, for the whole property?"),
    "money",
)
_FLAT_TAX = Need(
    "flat_tax",
    tr("Did you choose the flat tax (cedolare)?"),
    likely="no",
)
_SAME_TOWN = Need(
    "same_town",
    tr("Is it in the same town as the home that you own and live in?"),
    likely="no",
)
_LUXURY = Need(
    "luxury",
    tr("Do you pay IMU on it, since it is a luxury home (A/1, A/8 or A/9)?"),
    likely="no",
    assumed=True,
)
_NO_IMU = Need(
    "imu_exempt",
    tr("Is it exempt from IMU?"),
    likely="no",
    assumed=True,
)


def _home(told: Told, year: int, _age: int | None) -> tuple[str, Cells]:
    cadastral, use = _euros(told(_CADASTRAL)), told(_USE)
    columns: Cells = {"1": cadastral, "2": _USES[use], "3": int(told(_DAYS)), "4": _share(told(_OWNED))}
    if use in ("let", "let_agreed"):
        rent, flat = told(_RENT), told(_FLAT_TAX) == "yes"
        taxed = _euros(rent) if flat else _euros(rent, taxed_part_of_rent(year))
        columns |= {"5": 3, "6": taxed, "11": 1} if flat else {"5": 1, "6": taxed}
    elif use in ("main_home", "annex"):
        columns |= {"12": 2} if told(_LUXURY) == "yes" else {}
    elif told(_NO_IMU) == "yes":
        columns["12"] = 1
    elif use != "other" and told(_SAME_TOWN) == "yes":
        columns["12"] = 3
    return "B1", columns


_OWNERS = Need(
    "owners_income",
    tr("What is its reddito dominicale? It is on the visura."),
    "money",
)
_FARMING = Need("farming_income", tr("What is its reddito agrario?"), "money")
_TITLES = {"owned": 1, "let": 3, "rented": 4}
_TITLE = Need(
    "use",
    tr("How was it held in {year}?"),
    "choice",
    "owned",
    {
        "owned": tr("It is mine, and not let"),
        "let": tr("It is mine, and let at a free rent"),
        "rented": tr("I rent it and farm it"),
    },
)
_LAND_EXEMPT = Need(
    "imu_exempt",
    tr("Is it exempt from IMU, as mountain land is?"),
    likely="no",
)
_FARMER = Need(
    "farmer",
    tr("Are you a registered farmer (coltivatore diretto or IAP)?"),
    likely="no",
    assumed=True,
)


def _land(told: Told, _year: int, _age: int | None) -> tuple[str, Cells]:
    use = told(_TITLE)
    columns: Cells = {"2": _TITLES[use], "4": int(told(_DAYS)), "5": _share(told(_OWNED))}
    if use != "rented":
        columns |= {"1": _euros(told(_OWNERS))} | ({"9": 1} if told(_LAND_EXEMPT) == "yes" else {})
    if use != "let":
        columns["3"] = _euros(told(_FARMING))
    return "A1", columns | ({"10": 1} if told(_FARMER) == "yes" else {})


_KIND = Need(
    "kind",
    tr("What income is it?"),
    "choice",
    "occasional_work",
    {
        "occasional_work": tr("Occasional work, with no VAT number"),
        "occasional_trade": tr("Occasional sales or commissions"),
        "royalties": tr("Royalties as an author"),
        "alimony": tr("Alimony, less the children's part"),
        "vat_number": tr("Work with a VAT number"),
    },
)
_GROSS = Need(
    AMOUNT,
    tr("How much did you get in {year}, before tax?"),
    "money",
)
_WITHHELD = Need(
    "withheld",
    tr("How much tax was withheld from it?"),
    "money",
    "0.00",
)
_SPENT = replace(
    _WITHHELD,
    name="costs",
    question=tr("What did it cost you to earn it?"),
    assumed=True,
)


def _income(told: Told, year: int, age: int | None) -> tuple[str, Cells]:
    if (kind := told(_KIND)) == "vat_number":
        return "scope", {"vat_number": 1}
    gross = _euros(told(_GROSS))
    if kind == "alimony":
        return "C6", {"1": 1, "2": gross}
    withheld = _euros(told(_WITHHELD))
    if kind == "royalties":
        young = age is not None and age < young_author_age(year)
        return "D3", {"1": 1, "2": gross, "3": withheld, "under_35": int(young)}
    code = 2 if kind == "occasional_work" else 1
    return "D5", {"1": code, "2": gross, "3": min(_euros(told(_SPENT)), gross), "4": withheld}


_TOPICS = (
    RowTopic(
        "home",
        PROPERTY,
        tr("A house or flat that you own"),
        tr(
            "Also the one that you live in, a garage or a shop. If its use changed in the year, add it once for "
            "each period."
        ),
        (_CADASTRAL, _USE, _DAYS, _OWNED, _RENT, _FLAT_TAX, _SAME_TOWN, _LUXURY, _NO_IMU),
        ("B1",),
        _home,
        {
            "rent": ("use", "let", "let_agreed"),
            "flat_tax": ("use", "let", "let_agreed"),
            "same_town": ("use", "own_use", "relative"),
            "luxury": ("use", "main_home", "annex"),
            "imu_exempt": ("use", "own_use", "relative", "other"),
        },
    ),
    RowTopic(
        "land",
        PROPERTY,
        tr("Land"),
        tr("A field or a wood, in Italy."),
        (_TITLE, _OWNERS, _FARMING, _DAYS, _OWNED, _LAND_EXEMPT, _FARMER),
        ("A1",),
        _land,
        {
            "owners_income": ("use", "owned", "let"),
            "imu_exempt": ("use", "owned", "let"),
            "farming_income": ("use", "owned", "rented"),
        },
    ),
    RowTopic(
        "other_income",
        INCOME,
        tr("Occasional work, royalties, alimony received"),
        tr("For unemployment benefit or another job, add its CU instead; for investments, the bank's tax report."),
        (_KIND, _GROSS, _WITHHELD, _SPENT),
        ("D5", "D3", "C6"),
        _income,
        {
            "withheld": ("kind", "occasional_work", "occasional_trade", "royalties"),
            "costs": ("kind", "occasional_work", "occasional_trade"),
        },
    ),
)
ROW_TOPICS = {each.name: each for each in _TOPICS}
