import re
from pathlib import Path

from bozza.countries.it.form730.shorthand import NAMES


def test_the_manual_names_every_line_and_plain_name(form):
    manual = (Path(__file__).parents[4] / "docs/reference/modello-730.md").read_text(encoding="utf-8")
    names = {*form.compute(2025, {}).lines, *(name for name in NAMES if not re.search(r"[2-9]_", name))}
    assert names - set(re.findall(r"`(\w+)`", manual)) == set()
