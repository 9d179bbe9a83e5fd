"""How fast the command starts, and how the main job grows with the number of papers."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from bozza.demo.specimens.dossier import TAXPAYER, sample_dossier
from bozza.demo.specimens.expenses import pharmacy_receipt

BOZZA = Path(sys.executable).with_name("bozza")
FEW = 30


def seconds(*arguments, **env):
    started = time.perf_counter()
    subprocess.run([BOZZA, *arguments], env=os.environ | env, check=True, capture_output=True)
    return time.perf_counter() - started


def prepare(receipts):
    with tempfile.TemporaryDirectory() as scratch:
        (papers := Path(scratch, "papers")).mkdir()
        (papers / "cu.pdf").write_bytes(sample_dossier(photos=False)["cu-2026.pdf"])
        for number in range(receipts):
            day, lines = date(2025, 1, 1) + timedelta(number % 365), [("FARMACO AIC 012745093", Decimal(5 + number))]
            (papers / f"{number}.pdf").write_bytes(pharmacy_receipt(TAXPAYER, day, lines, number=f"0001-{number:04}"))
        options = ("--year", "2025", "--taxpayer", TAXPAYER, "--out", scratch, "--json")
        return seconds("prepare", papers, *options, BOZZA_HOME=f"{scratch}/home", BOZZA_KEY_FILE=f"{scratch}/key")


def main():
    print(f"bozza --help: {statistics.median(seconds('--help') for _ in range(9)):.2f} s (target: under 0.3)")
    few, many = prepare(FEW - 1), prepare(10 * FEW - 1)
    print(f"{FEW} papers: {few:.1f} s; {10 * FEW}: {many:.1f} s; {many / few:.1f} times (target: at most 11)")


if __name__ == "__main__":
    main()
