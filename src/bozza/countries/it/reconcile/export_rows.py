"""Rows of a Sistema TS list that may not stand: repeated ones, and those with a mark or a note against them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bozza.countries.it.reconcile.bills import row_number
from bozza.countries.it.reconcile.kinds import EXPORT
from bozza.countries.it.reconcile.screening import REACH
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts

_MARKED = tr(
    "Column {column} of the Sistema Tessera Sanitaria list has a mark that I do not know, and that could void a "
    "cost (entries: {rows}). Do those costs stand?"
)
_PERHAPS_VOID = tr(
    "A note suggests that entry {row} of the Sistema Tessera Sanitaria list (€{amount}) was voided. Does the "
    "cost stand?"
)
_REPEATED = tr(
    "Entry {row} of the Sistema Tessera Sanitaria list (€{amount}) repeats an earlier one of the same document. "
    "Did you pay it twice?"
)
# Two boxes of one medicine are two equal rows.
_GOODS = ("FC", "AD", "FV", "AA", "TK")


def standing_rows(case: Case, export: Document, rows: Sequence[Excerpts]) -> Iterator[Excerpts]:
    """Without the rows that the person says do not stand. Those surely voided stay, to cancel their copies."""

    def ask(topic: str, text: Text, likely: bool) -> bool:
        suggested = "yes" if likely else "no"
        return case.ask(f"{export.tag}.{topic}", text, REACH[EXPORT], export.ids, suggested=suggested, shared=True).yes

    marked: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if (mark := row.value("mark")) and (row.value("payment_date", "date") or str(case.year)).startswith(
            str(case.year)
        ):
            marked[mark].append(str(row_number(row)))
    refused = {
        mark
        for mark, numbers in marked.items()
        if not ask(f"mark.{mark}", _MARKED.format(column=mark.partition("-")[0], rows=", ".join(numbers[:20])), True)
    }
    seen = set()
    for row in rows:
        number, named = row_number(row), {"row": row_number(row), "amount": row["amount"].value}
        values = tuple(sorted((name, excerpt.value) for name, excerpt in row.by_name.items()))
        repeated = values in seen and "number" in row and "head_row" not in row and row.value("type") != "AA"
        seen.add(values)
        if "void" in row and not row["void"].sure:
            if ask(f"{number}.stands", _PERHAPS_VOID.format(**named), False):
                yield Excerpts({name: excerpt for name, excerpt in row.by_name.items() if name != "void"})
        elif repeated and "void" not in row:
            if ask(f"{number}.twice", _REPEATED.format(**named), row.value("type") in _GOODS):
                yield row
        elif row.value("mark") not in refused:
            yield row
