"""The report: one self-contained page that shows a draft, and where each of its numbers came from."""

from collections.abc import Callable
from functools import cache, partial

from jinja2 import Environment

from bozza.drafts.report.crops import Crops
from bozza.drafts.report.origins import Origins
from bozza.drafts.report.picture import picture
from bozza.drafts.report.words import WORDS
from bozza.drafts.snapshot import Cell, PageImage, Snapshot, couple_key
from bozza.i18n import Language
from bozza.i18n import Text as Text
from bozza.i18n.formats import local_number
from bozza.i18n.templates import templates
from bozza.rules.dossier import CellValue

_YEARS = range(1950, 2101)


def render_report(
    snapshot: Snapshot,
    language: Language,
    page_image: Callable[[str, int], PageImage | None],
    filed: Text = WORDS["not_filed"],
) -> str:
    """`page_image` takes a paper's id and a page number; `filed` says whether the return was sent.

    The page holds identities, like the papers themselves.
    """
    crops = cache(Crops(page_image).embedded)
    halves = [
        {"s": half, "role": role, "at": at, "picture": picture(half.computation.lines), "origins": Origins(half, crops)}
        for half, role, at in zip(snapshot.halves, ("declarant", "spouse"), ("", "spouse-"), strict=False)
    ]
    return (
        _environment(language)
        .get_template("report.html")
        .render(
            s=snapshot,
            filed=filed,
            words={name: text.say(language) for name, text in WORDS.items()},
            shown=partial(cell_text, language=language),
            final=snapshot.final,
            halves=halves,
            origins=halves[0]["origins"],
            couple_key=couple_key,
        )
    )


def cell_text(cell: Cell, language: Language) -> str:
    return value_text(cell.value, language, money=any(source.amount for source in cell.sources))


def value_text(value: CellValue, language: Language, *, money: bool = False) -> str:
    """Thousands are grouped, except in what may be a year."""
    if isinstance(value, int) and (money or value not in _YEARS):
        return local_number(value, language)
    return str(value).replace(".", ",") if language == "it" else str(value)


@cache
def _environment(language: Language) -> Environment:
    return templates(__package__, language)
