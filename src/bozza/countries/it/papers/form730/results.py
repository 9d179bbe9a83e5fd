"""The 730-3: the numbered lines of the calculation."""

import re
from collections.abc import Iterator

from bozza.core.reading import Field
from bozza.countries.it.papers.boxed.entries import reads_true
from bozza.countries.it.papers.form730.declarant import has_spouses_column, settled_line
from bozza.countries.it.papers.form730.quadri import number_in
from bozza.documents.layout import Span, find, lines, same_row
from bozza.documents.source import Page

_FIGURE = re.compile(r"[-−]?(\d{1,3}(\.\d{3})*|\d+)(,00)?")


def read_results(page: Page) -> Iterator[tuple[str, Field, bool]]:
    """The amount on each line, and whether it is the spouse's."""
    declarants = find(page.words, "dichiarante")
    spouses = [
        spouse.box.left
        for spouse in find(page.words, "coniuge")
        if any(same_row(spouse.box, d.box) for d in declarants)
    ]
    for line in lines(page.words):
        start = re.match(r"(?:Rigo )?(\d{1,3})\.? (?=[A-Z])", line.text)
        if not start:
            continue
        number, columns = int(start[1]), dict[bool, list[Span]]()
        for amount in _closing_amounts(line):
            second = bool(spouses) and has_spouses_column(number) and amount.box.right >= spouses[0]
            columns.setdefault(second, []).append(amount)
        for second, amounts in columns.items():
            sure = len(amounts) == 1 and line.words[0].confidence > 0.9 and reads_true(page, amounts[0].words)
            name, is_spouses = settled_line(number, second_column=second)
            yield name, amounts[0].field(page, number_in(amounts[0].text), sure=sure), is_spouses


def _closing_amounts(line: Span) -> list[Span]:
    """A figure that follows the label closely, such as a year, is part of it."""
    amounts: list[Span] = []
    for before, word in reversed(list(zip(line.words, line.words[1:], strict=False))):
        apart = word.text.endswith(",00") or word.box.left - before.box.right > 2 * word.box.height
        if _FIGURE.fullmatch(word.text) and apart:
            amounts.insert(0, Span((word,)))
        elif word.text != "€":
            break
    return [amount for amount in amounts if number_in(amount.text) != "0"]
