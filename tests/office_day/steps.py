"""What a person does on a page."""

from bozza.store.values import Person
from tests.support.people import new_tax_code


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name).first.click()


def says(page, selector="main"):
    return " ".join(page.locator(selector).first.inner_text().split())


def add_client(desk, name, until=None, **details):
    return desk.office.clients.add(Person(**{"name": name, "tax_code": new_tax_code(), **details}), "test", until)


def board_row(page, query):
    page.goto(f"/?q={query}")
    return says(page, "#board tbody tr")
