"""Text papers: the CPU of `read` and `prepare` beside that of getting their characters, and the workspace's size.

    python -m benchmarks.prepare [--papers N]

CPU is that of the command and its workers together, start-up included. A shared machine changes its pace from minute
to minute, so each of several runs is set against bare runs just before and after it, and the median ratio counts.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import mean

from benchmarks.reading import report
from bozza.demo.specimens.dossier import TAXPAYER
from bozza.demo.specimens.expenses import medical_invoice
from tests.support.papers import form_rows, pdf_of

BOZZA = Path(sys.executable).with_name("bozza")
PAYROLL_PAGES = 500
RUNS = 5
BARE = """
import sys, pypdfium2
for name in sys.argv[1:]:
    for page in pypdfium2.PdfDocument(name):
        text = page.get_textpage()
        text.get_text_range(), [text.get_charbox(index) for index in range(text.count_chars())]
"""


def cpu(*command, **env):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run(command, env=os.environ | env, check=True, capture_output=True)
    return spent() - before


def invoices(folder, count):
    folder.mkdir()
    for number in range(count):
        day = date(2025, 1, 1) + timedelta(number % 365)
        invoice = medical_invoice(TAXPAYER, day, Decimal(50 + number), number=str(number + 1))
        (folder / f"{number}.pdf").write_bytes(invoice)
    return sorted(folder.iterdir())


def prepare(folder):
    options = "--year", "2025", "--taxpayer", TAXPAYER, "--out", folder.parent, "--json"
    return cpu(BOZZA, "prepare", folder, *options, BOZZA_HOME=f"{folder}-home", BOZZA_KEY_FILE=f"{folder}-key")


def prepare_afresh(folder):
    shutil.rmtree(f"{folder}-home", ignore_errors=True)
    return prepare(folder)


def compare(name, ours, files, most):
    def bare():
        return [cpu(sys.executable, "-c", BARE, *files) for _ in range(2)]

    runs = []
    for _ in range(RUNS):
        before, spent = bare(), ours()
        yardstick = mean(before + bare())
        runs.append((spent / yardstick, spent, yardstick))
    runs.sort()
    ratio, spent, yardstick = runs[RUNS // 2]
    figure = f"{spent:.2f} s / {yardstick:.2f} s = {ratio:.1f} ({runs[0][0]:.1f} to {runs[-1][0]:.1f})"
    report(f"CPU of {name} / bare pypdfium2 ({len(files)})", figure, f"<= {most}", ratio <= most)


def workspace_megabytes(folder):
    """As the disk counts them, in whole blocks."""
    return sum(path.stat().st_blocks for path in Path(f"{folder}-home").rglob("*")) * 512 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--papers", type=int, default=200)
    count = parser.parse_args().papers
    with tempfile.TemporaryDirectory() as scratch:
        many, one, payroll = (Path(scratch, name) for name in ("many", "one", "payroll"))
        files = invoices(many, count)
        compare("read", lambda: cpu(BOZZA, "read", *files, "--json"), files, 15)
        compare("prepare", lambda: prepare_afresh(many), files, 40)
        size = workspace_megabytes(many)
        report("The workspace", f"{size:.1f} MB", "<= 5", size <= 5)
        invoices(one, 1)
        prepare(one)
        again, starting = prepare(many), prepare(one)
        figure = f"{again:.2f} s / {starting:.2f} s = {again / starting:.1f}"
        report(f"CPU of prepare again, {count} papers / 1", figure, "<= 1.5", again <= 1.5 * starting)
        payroll.mkdir()
        (payroll / "payroll.pdf").write_bytes(pdf_of(*[form_rows()] * PAYROLL_PAGES))
        spent, size = prepare(payroll), workspace_megabytes(payroll)
        print(f"A text file of {PAYROLL_PAGES} pages: {size:.1f} MB of workspace, {spent:.0f} CPU s")


if __name__ == "__main__":
    main()
