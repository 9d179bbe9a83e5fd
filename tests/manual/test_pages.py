import re

import pytest

from tests.manual.pages import PAGES, ROOT
from tests.support.interface import commands, settings

MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    plain = (re.sub(r"\]\(.*?\)", "", heading.lower()) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", heading).replace(" ", "-") for heading in plain}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [
        page.name for page in ROOT.glob("docs/*/*.md") if f"(docs/{page.parent.name}/{page.name})" not in readme
    ] == []


def test_every_setting_is_described():
    assert [name for name in settings() if name not in MANUAL] == []


def test_every_command_is_described():
    assert [name for name, _ in commands() if not re.search(rf"{name}\b", MANUAL)] == []
