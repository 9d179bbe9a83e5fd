import queue

import pytest

from bozza.connectors.portal.check import check_map
from bozza.connectors.portal.learn import Lesson
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.countries.it.form730.cells import is_cell
from bozza.demo.portal.agency import ONE_TIME_CODE, PASSWORD, USER
from bozza.demo.portal.naming import RENAMED
from tests.support.portal import log_in


def teach(window):
    """Go through the portal once as a person would, and give the map that Bozza learns."""
    questions = queue.Queue()
    lesson = Lesson(window, is_cell, lambda question, _: questions.put(question.it))
    lesson.begin()

    def press(role, name):
        window.run(window.page.get_by_role(role, name=name, exact=True).click(no_wait_after=True))

    def answer(about, word, never="boh"):
        assert about in questions.get(timeout=30)
        assert not lesson.answer(never)
        assert lesson.answer(word)

    for quadro in "BCE":
        press("link", f"Quadro {quadro}")
        window.run(window.page.get_by_role("heading", name=f"Quadro {quadro}").wait_for())
    field = window.page.get_by_label("Rigo E21")
    window.run(field.fill("98765"))
    window.run(field.blur())
    press("checkbox", "Ho controllato i dati")
    press("button", "Salva")
    press("button", "Sì")
    answer("Hai premuto “Salva” → “Sì”. Che cosa fa?", " Salva ")
    answer("hai spuntato «Ho controllato i dati»", "conferma")
    window.run(window.page.locator("button:disabled").wait_for())
    press("link", "Calcola, stampa e invia")
    for link, word in (("Scarica la precompilata", "prefilled"), ("Scarica tutte le spese sanitarie", "health")):
        press("link", link)
        answer("scaricato", word)
    for button, word in (("Ripristina", "other"), ("Invia la dichiarazione", "send")):
        press("button", button)
        press("button", "Conferma")
        answer(f"“{button}” → “Conferma”", word, never="save")
    window.run(window.page.wait_for_timeout(100))
    return lesson.finish()


def test_a_map_learned_after_everything_was_renamed_works_like_the_shipped_one(practice, browser, draft_in):
    practice.rename(RENAMED)
    with Window(practice.map, browser) as window:
        with pytest.raises(BozzaError, match="Log in"):
            Lesson(window, is_cell, print).begin()
        log_in(window)
        learned = teach(window)
    assert practice.agency.ledger == []
    assert practice.draft["E21"] == "98765"
    for value in (USER, "ESEMPIO", "28500", "98765", PASSWORD, ONE_TIME_CODE, *practice.agency.logins):
        assert value not in learned.model_dump_json()
    for ours, shipped in zip(learned.pages, practice.map.pages, strict=True):
        assert list(ours.cells.values()) == list(shipped.cells.values())
        assert list(ours.computed.values()) == list(shipped.computed.values())

    with Window(learned, browser) as window:
        log_in(window)
        window.hand_over()
        assert [checked.error for checked in check_map(window)] == [None] * 6
        draft = draft_in(window)
        before = draft.read("d")
        draft.write("d", "C10", 420, before.version)
        assert draft.read("d").cells == before.cells | {"C10": 420}
