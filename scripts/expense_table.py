"""Write the manual's table of expense types from the types themselves. Run it after adding or changing one."""

import re
from pathlib import Path

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.row import limit

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "expenses.md"
YEAR = 2025
FOR_WHOM = {"self": "oneself", "dependants": "oneself or a dependant", "anyone": "also others"}


def rows_of(each):
    if not each.codes or each.cells == ("E1.2",):
        return ", ".join(each.cells)
    caps = ((code, limit(YEAR, f"expense.{code}")) for code in each.codes)
    codes = ", ".join(f"{code} (cap {cap:,})" if cap else str(code) for code, cap in caps)
    return f"{', '.join(each.cells).replace('E8, E9, E10', 'E8-E10')}; code {codes}"


def table():
    lines = ["| Type | What | Rows | Cap for each | Paid for | Paid by | Facts it may ask |", "|" + "---|" * 7]
    for name, each in expense_types().items():
        facts = ", ".join(f"`{need.name}`" for need in each.needs)
        cells = (
            f"`{name}`",
            each.label.en,
            rows_of(each),
            each.unit,
            FOR_WHOM[each.for_whom],
            each.means.label.en,
            facts,
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def page():
    text = PAGE.read_text(encoding="utf-8")
    return re.sub(r"(?<=<!-- types -->\n).*(?=<!-- /types -->)", lambda _: f"{table()}\n", text, flags=re.S)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
