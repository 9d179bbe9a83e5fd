"""The last step of reconciling: a question about each paper, box or row that no other step claimed."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from bozza.core.hashing import canonical_hash
from bozza.i18n import Text, tr
from bozza.reconcile.accounts import FilledPart
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.rules.dossier import NOTHING, WHAT, Choice

_BY_HAND = "by_hand"

_UNKNOWN = tr("I cannot tell whether this paper matters for {year}. What is it?")
_UNREAD = tr("I could not read this file. If it matters for {year}, add a copy that can be read. What is it?")
_OUR_FAULT = tr(
    "Reading this file broke off through a fault of Bozza or of this computer, not of the paper. Run `bozza "
    "prepare` again to have it read, or say what it is."
)
_NOTHING = Choice(value=NOTHING, label=tr("It does not matter for this return"))
_ENTERED = Choice(
    value=_BY_HAND,
    label=tr("Something else: I have entered its amounts myself"),
)
_REASONS = {
    "": tr("It stays out until you say what it is."),
    NOTHING: tr("You said that it does not matter."),
    _BY_HAND: tr("You entered its amounts yourself."),
}
_NOT_TAKEN = tr("I know what this paper is, but cannot take it into the draft. Enter its amounts yourself.")
_NO_CELL = tr(
    "This paper has amounts that could change the tax and that I did not take into the draft: {entries}. Enter "
    "them, or check that they are not needed."
)
_WAITING = tr("Files handed in that are still being read, or whose reading stopped: {count}. Wait, or see “Activity”.")


def ask_about_leftovers(
    case: Case, documents: Sequence[Document], natures: Sequence[Choice], reach: Callable[[Document], Sequence[str]]
) -> None:
    """`natures` are what a person may say that a paper is; `reach` gives the cells that a paper could change."""
    accounts = case.closed_accounts()
    for document, entries in accounts.unclaimed_entries().items():
        if case.usages[document.id].counts:
            _ask_about_entries(case, document, entries)
    unclaimed = {document.id for document in accounts.unclaimed_papers(documents)}
    copies: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        # One that a step took on the person's word keeps its question, so that they can change their answer.
        if document.id in unclaimed or (case.said_to_be(document) and case.usages[document.id].counts):
            copies[document.tag].append(document)
    for first, *others in copies.values():
        papers = [each.id for each in (first, *others)]
        choices = [_NOTHING, *natures, _ENTERED]
        text = _wording(first).format(year=case.year)
        said = case.ask(f"{first.tag}.{WHAT}", text, reach(first), papers, type="choice", choices=choices, shared=True)
        if first.id in unclaimed:
            if said.value not in _REASONS:
                case.ask_to_check(f"{first.tag}.entered", _NOT_TAKEN, reach(first), papers, shared=True)
            for each in (first, *others):
                case.set_aside(each, "unreadable" if each.unread else "irrelevant", reason=_REASONS.get(said.value))


def ask_about_waiting_files(case: Case, files: Sequence[str], cells: Sequence[str]) -> None:
    if files:
        key = f"waiting.{canonical_hash(list(files))[:6]}"
        case.ask_to_check(key, _WAITING.format(count=len(files)), cells, shared=True)


def _wording(document: Document) -> Text:
    if document.papers[0].reading.machine_failed:
        return _OUR_FAULT
    return _UNREAD if document.unread else _UNKNOWN


def _ask_about_entries(case: Case, document: Document, entries: Sequence[FilledPart]) -> None:
    """The key names the entries, so that having checked these says nothing about others."""
    which = canonical_hash(sorted(each.key for entry in entries for each in entry.excerpts))[:4]
    text = _NO_CELL.format(entries=Text.joined(dict.fromkeys(entry.name for entry in entries), "; "))
    cells = [cell for entry in entries for cell in entry.cells]
    case.ask_to_check(f"{document.tag}.unused.{which}", text, cells, document.ids)
