"""What the report and the desk both show of one person's return, beyond what its package holds."""

from datetime import date
from functools import partial
from typing import Any

from bozza.drafts.report.change import absent_text, change_text
from bozza.drafts.report.picture import change_picture
from bozza.drafts.report.readable import answer_text, formula_text, sorted_checklist, value_text
from bozza.drafts.snapshot import Snapshot
from bozza.i18n import Language
from bozza.rules.advice import Filer
from bozza.rules.dossier import CellValue
from bozza.rules.form import TaxForm


def wording(form: TaxForm, language: Language) -> dict[str, Any]:
    """The functions by which a template writes cells, answers and formulas."""

    def cell_text(cell: str, value: CellValue) -> str:
        return form.shown(cell, value).say(language)

    return {
        "cell_text": cell_text,
        "cell_label": lambda cell: form.label(cell).say(language),
        "cell_name": lambda cell: form.named(cell).say(language),
        "sorted_checklist": partial(sorted_checklist, form),
        "value_text": partial(value_text, language=language),
        "answer_text": partial(answer_text, language=language),
        "formula_text": partial(formula_text, language=language),
    }


def advice(form: TaxForm, half: Snapshot, *, declarant: bool) -> dict[str, Any]:
    """Choices that spouses make together are shown with the declarant."""
    filer, *spouse = (Filer(each.draft.cells, each.expenses, each.details) for each in half.halves)
    change = form.year_on_year(half.year, half.draft.cells, half.last_year) if half.last_year else None
    return {
        "suggestions": form.suggestions(half.year, filer, *(spouse if declarant else ())),
        "change": change
        and {
            "text": change_text(change),
            "chart": change_picture(change),
            "labels": {cause.code: cause.label for cause in change.causes},
            "absent": [absent_text(each) for each in change.absent],
        },
        "to_type": form.to_type(half.year, half.draft.cells, half.details),
        "notice": form.notice(half.year, date.today()),
    }
