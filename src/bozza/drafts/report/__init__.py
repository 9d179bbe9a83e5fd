"""The report: one self-contained page that shows a draft, and where each of its numbers came from."""

from functools import cache

from jinja2 import Environment

from bozza.drafts.report.context import advice, wording
from bozza.drafts.report.crops import Crops, PageImage
from bozza.drafts.report.origins import Origins
from bozza.drafts.report.picture import picture
from bozza.drafts.report.words import WORDS
from bozza.drafts.snapshot import Snapshot
from bozza.i18n import Language
from bozza.i18n import Text as Text
from bozza.i18n.templates import templates
from bozza.rules.form import TaxForm


def render_report(
    form: TaxForm,
    snapshot: Snapshot,
    language: Language,
    page_image: PageImage,
    filed: Text = WORDS["not_filed"],
) -> str:
    """`page_image` takes a paper's id, a page number and the part wanted; `filed` says whether the return was sent.

    The page holds identities, like the papers themselves.
    """
    crops = cache(Crops(page_image).embedded)
    halves = [
        {
            "s": half,
            "role": role,
            "at": at,
            "picture": picture(half.computation.lines),
            "origins": Origins(half, crops),
            "advice": advice(form, half, declarant=not at),
        }
        for half, role, at in zip(snapshot.halves, ("declarant", "spouse"), ("", "spouse-"), strict=False)
    ]
    return (
        _environment(language)
        .get_template("report.html")
        .render(
            s=snapshot,
            filed=filed,
            words={name: text.say(language) for name, text in WORDS.items()},
            **wording(form, language),
            final=snapshot.final,
            halves=halves,
            origins=halves[0]["origins"],
        )
    )


@cache
def _environment(language: Language) -> Environment:
    return templates(__package__, language)
