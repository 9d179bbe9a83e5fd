"""Answering a draft's questions, from arguments or at a prompt."""

import sys

import typer

from bozza.app.selection import ACTOR, choose_return
from bozza.app.wiring import open_office
from bozza.cli.output import print_json, printable
from bozza.cli.summary import couple_json, print_question, print_questions, print_result
from bozza.core.errors import BozzaError, UsageError
from bozza.drafts.lives import life_of
from bozza.drafts.office import Office
from bozza.drafts.snapshot import all_questions
from bozza.drafts.view import ReturnView
from bozza.i18n import Language, tr
from bozza.rules.dossier import NOTHING, WHAT, Question
from bozza.settings import Settings

_PROMPT = tr("Answer (Enter to skip)")
# Before a topic, it stands for every open question of that sort.
_ALL = "all."
_NONE_MATTERS = tr("I cannot tell what these {count} files are. Shall I leave them all out, because none matters?")
_REPLACED = tr("{cell} held {old}, which was replaced. To add a cost to what is there, use `bozza add`.")
AGAIN = tr("Run `bozza prepare` again for a new report.")


def answer_and_print(
    arguments: list[str], year: int | None, taxpayer: str | None, language: Language, *, as_json: bool
) -> None:
    if unpaired := [argument for argument in arguments if "=" not in argument]:
        raise UsageError(
            "bad_answer", tr("Write each answer as KEY=VALUE; {unpaired!r} has no `=`.").format(unpaired=unpaired[0])
        )
    with open_office(Settings()) as office:
        return_id = choose_return(office, year, taxpayer)
        for argument in arguments:
            key, typed = argument.split("=", 1)
            held = office.returns.view(return_id).cells.get(key.strip())
            _store(office, return_id, key, typed)
            if held is not None and typed.strip() and held != office.returns.view(return_id).cells.get(key.strip()):
                said = _REPLACED.format(cell=key.strip(), old=office.form.shown(key.strip(), held))
                print(said.say(language), file=sys.stderr)
        if not (arguments or as_json) and sys.stdin.isatty():
            ask_questions(office, return_id, language)
        view = office.returns.view(return_id)
        files, filed = files_of(office, view), life_of(office.store, office.returns, return_id).sentence()
    if as_json:
        print_json(couple_json(view, files, language))
        return
    print_result(view, filed, language)
    print_questions(open_questions(view), files, language)
    print(f"\n{AGAIN.say(language)}")


def ask_questions(office: Office, return_id: str, language: Language) -> None:
    """One at a time, since an answer can settle or raise other questions."""
    skipped: set[str] = set()
    view = office.returns.view(return_id)
    files = files_of(office, view)
    if len(unknown := [each for each in open_questions(view) if each.topic == WHAT]) > 1:
        print("", *(f"  → {printable(files[each.papers[0]])}" for each in unknown), sep="\n")
        if typer.confirm(_NONE_MATTERS.format(count=len(unknown)).say(language)):
            view = office.returns.answer_all(return_id, [each.key for each in unknown], NOTHING, ACTOR)[0].view
    while question := next((each for each in open_questions(view) if each.key not in skipped), None):
        print_question(question, files, language)
        if typed := typer.prompt(f"  {_PROMPT.say(language)}", default="", show_default=False).strip():
            try:
                office.returns.answer(return_id, question.key, typed, ACTOR)
            except BozzaError as error:
                print(f"  {error.text.say(language)}")
            view = office.returns.view(return_id)
        else:
            skipped.add(question.key)


def _store(office: Office, return_id: str, key: str, typed: str) -> None:
    try:
        if key.strip().startswith(_ALL) and typed.strip():
            keys = office.returns.view(return_id).keys_about(key.strip().removeprefix(_ALL))
            office.returns.answer_all(return_id, keys or [key], typed, ACTOR)
        elif typed.strip():
            office.returns.answer(return_id, key.strip(), typed, ACTOR)
        else:
            office.returns.forget(return_id, key.strip(), ACTOR)
    except BozzaError as error:
        raise BozzaError(
            error.code, tr("{key}: {why} The answers before it were kept.").format(key=key, why=error.text)
        ) from None


def open_questions(view: ReturnView) -> list[Question]:
    return all_questions(*view.halves) if view.declarant else list(view.questions)


def files_of(office: Office, view: ReturnView) -> dict[str, str]:
    records = office.papers.of_client(*(half.client_id for half in view.halves))
    return {record.paper.id: record.file.arrival.name for record in records}
