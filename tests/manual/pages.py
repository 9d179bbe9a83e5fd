"""The manual's pages, and the commands in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*/*.md"))]


class Line(NamedTuple):
    environment: dict[str, str]
    words: list[str]


def lines_in(page):
    """Each line of the page's shell blocks, with the variables that are set in front of it."""
    for block in re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        pending = ""
        for text in block.replace("\\\n", "").splitlines():
            try:
                words, pending = shlex.split(pending + text, comments=True), ""
            except ValueError:  # A quotation goes on in the next line.
                pending += text
                continue
            environment = {}
            while words and re.match(r"[A-Z_]+=", words[0]):
                name, value = words.pop(0).split("=", 1)
                environment[name] = value
            if words:
                yield Line(environment, words)


def bozza_lines(page):
    return [Line(line.environment, line.words[1:]) for line in lines_in(page) if Path(line.words[0]).name == "bozza"]
