"""Answering a draft's questions, from arguments or at a prompt."""

import sys

import typer

from bozza.app.selection import ACTOR, choose_return
from bozza.app.wiring import open_office
from bozza.cli.output import print_json
from bozza.cli.summary import print_question, print_result, result_json
from bozza.core.errors import BozzaError, UsageError
from bozza.drafts.office import Office
from bozza.i18n import Language, tr
from bozza.settings import Settings

_PROMPT = tr("Answer (Enter to skip)")
_AGAIN = tr("Run `bozza prepare` again for a new report.")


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
            _store(office, return_id, *argument.split("=", 1))
        if not (arguments or as_json) and sys.stdin.isatty():
            ask_questions(office, return_id, language)
        view = office.returns.view(return_id)
        files = _files(office, view.client_id)
    if as_json:
        print_json(result_json(view, files, language))
        return
    print_result(view, language)
    for question in view.questions:
        print_question(question, files, language)
    print(f"\n{_AGAIN.say(language)}")


def ask_questions(office: Office, return_id: str, language: Language) -> None:
    """One at a time, since an answer can settle or raise other questions."""
    skipped: set[str] = set()
    view = office.returns.view(return_id)
    files = _files(office, view.client_id)
    while question := next((each for each in view.questions if each.key not in skipped), None):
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
        if typed.strip():
            office.returns.answer(return_id, key.strip(), typed, ACTOR)
        else:
            office.returns.forget(return_id, key.strip(), ACTOR)
    except BozzaError as error:
        raise BozzaError(
            error.code, tr("{key}: {why} The answers before it were kept.").format(key=key, why=error.text)
        ) from None


def _files(office: Office, client_id: str) -> dict[str, str]:
    return {record.paper.id: record.file.arrival.name for record in office.papers.of_client(client_id)}
