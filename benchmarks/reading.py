"""Reading: CPU beside RapidOCR's defaults, use of two cores, text layers without OCR, and memory.

    python -m benchmarks.reading [FOLDER...] [--receipts N]

Each folder holds pictures and an `expected.jsonl` of `{"file", "fields"}`. Without one, receipts are generated.
A field is right when it appears in the page's text, ignoring case, spacing and the kind of decimal mark.
Reads /proc, so Linux only.
"""

import argparse
import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bozza.core.dates import find_dates
from bozza.documents.layout import source_text
from bozza.documents.reader import Reader
from tests.support.papers import form_rows, pdf_of, photo_of, picture_of, rows_of

GOODS = ("PANE", "LATTE INTERO", "CAFFE MACINATO", "OLIO DI OLIVA", "SAPONE", "MELE", "RISO ARBORIO", "TONNO")
TIMEOUT = 600


class Receipt(NamedTuple):
    picture: bytes
    fields: list[str]


def generated(count):
    chance = random.Random(730)
    for _ in range(count):
        prices = [chance.randrange(50, 3000) / 100 for _ in range(12)]
        fields = ["ALIMENTARI DEL CORSO", f"{sum(prices):.2f}", f"{chance.randrange(10, 29)}-03-2025"]
        goods = [f"{chance.choice(GOODS):22}{price:6.2f}" for price in prices]
        rows = [fields[0], "DOCUMENTO COMMERCIALE", *goods, f"{'TOTALE COMPLESSIVO':22}{fields[1]:>6}", fields[2]]
        page = pdf_of(rows_of(rows, left=15, top=25), size=(230, 340), font="Courier")
        # 1600 pixels long, as messengers send photos. On smaller pictures the defaults waste less.
        yield Receipt(photo_of(picture_of(page, dpi=340), turn=chance.uniform(-3, 3)), fields)


def labelled(folders, count):
    found = []
    for folder in folders:
        for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
            entry = json.loads(line)
            found.append((folder / entry["file"], [each for each in entry["fields"].values() if isinstance(each, str)]))
    chosen = random.Random(730).sample(found, min(count, len(found)))
    return [Receipt(path.read_bytes(), fields) for path, fields in chosen]


def fields_right(text, fields):
    def plain(words):
        return "".join(words.lower().split()).replace(",", ".")

    dates = {found.date.isoformat() for found in find_dates(text)}
    return sum(field in dates or plain(field) in plain(text) for field in fields)


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text(encoding="ascii").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text(encoding="ascii").partition("VmHWM:")[2].split()[0]) / 1024


def measured(reader, data):
    """The source, and the CPU seconds that the reader's one worker spent on it."""
    [pid] = reader.pids
    before = cpu_seconds(pid)
    [source] = reader.open(data)
    assert source.error is None, source.error
    return source, cpu_seconds(pid) - before


def report(name, figure, target, met):
    print(f"{name:44}{figure:>32}   target {target:12}{'met' if met else 'MISSED'}", flush=True)


def against_defaults(reader, receipts):
    """Receipt by receipt in turn, so that both suffer the same load. One thread is the peer's cheapest in CPU."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    peer = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    peer(receipts[0].picture)
    our_time = peer_time = ours = theirs = 0
    for picture, fields in receipts:
        source, seconds = measured(reader, picture)
        our_time += seconds
        ours += fields_right(source_text(source), fields)
        before = time.process_time()
        texts = peer(picture).txts or ()
        peer_time += time.process_time() - before
        theirs += fields_right("\n".join(texts), fields)
    ratio, count = our_time / peer_time, len(receipts)
    figure = f"{our_time / count:.2f} s / {peer_time / count:.2f} s = {ratio:.2f}"
    report(f"CPU per receipt, ours / defaults ({count})", figure, "<= 0.36", ratio <= 0.36)
    total = sum(len(receipt.fields) for receipt in receipts)
    report(f"Fields right of {total}, ours / defaults", f"{ours} / {theirs}", "no fewer", ours >= theirs)


def text_layer_and_memory(reader):
    source, seconds = measured(reader, pdf_of(*[form_rows()] * 10))
    guessed = sum(word.origin == "ocr" for page in source.pages for word in page.words)
    report("Words from OCR in a text PDF", f"{guessed} ({seconds * 100:.0f} ms a page)", "0", guessed == 0)
    _, seconds = measured(reader, photo_of(picture_of(pdf_of(form_rows()), dpi=350), turn=2))
    peak = peak_megabytes(reader.pids[0])
    report("Worker's peak, after a 12-megapixel form", f"{peak:.0f} MB ({seconds:.1f} CPU s)", "< 600", peak < 600)


def elapsed(workers, pictures):
    with Reader((), workers, TIMEOUT) as reader, ThreadPoolExecutor(workers) as threads:
        list(threads.map(reader.open, pictures[:1] * workers))
        start = time.perf_counter()
        list(threads.map(reader.open, pictures))
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--receipts", type=int, default=6)
    options = parser.parse_args()
    receipts = labelled(options.folders, options.receipts) if options.folders else list(generated(options.receipts))
    with Reader((), 1, TIMEOUT) as reader:
        reader.open(receipts[0].picture)
        against_defaults(reader, receipts)
        text_layer_and_memory(reader)
    # Largest first and each twice, so that neither worker is left with the last long one.
    pictures = sorted([receipt.picture for receipt in receipts[:4]] * 2, key=len, reverse=True)
    gain = elapsed(1, pictures) / elapsed(2, pictures)
    report("Two workers against one", f"{gain:.2f} times", ">= 1.7", gain >= 1.7)


if __name__ == "__main__":
    main()
