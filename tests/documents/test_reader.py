import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from bozza.core.errors import BozzaError
from bozza.documents.opening import open_file
from bozza.documents.reader import Reader
from tests.support.papers import pdf_of, rows_of, zip_of


def start(timeout):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        return Reader(["tests.support.kinds"], workers=2, timeout=timeout)


@pytest.fixture(scope="module")
def reader():
    with start(timeout=300) as reader:
        yield reader


def pages(*texts):
    return pdf_of(*(rows_of([text]) for text in texts))


def read(reader, data):
    return [reading for outcome in reader.read(data) for reading in outcome.readings]


def test_pages_go_to_the_strongest_claim_and_the_rest_join_a_neighbour(reader):
    [source] = reader.open(pages("cover", "NOTE total", "more", "NOTE odd", "total", "end"))
    assert [(each.kind, each.pages, each.score) for each in reader.classify(source)] == [
        ("note", (1, 2, 3, 4), 0.9),
        ("general", (5, 6), 0.6),
    ]


def test_the_three_steps_give_what_one_call_gives(reader):
    data = zip_of({"a.pdf": pages("total", "NOTE a"), "b.pdf": b"%PDF-", "c.csv": "a;b"})
    steps = [
        reading
        for source in reader.open(data)
        for segment in reader.classify(source)
        for reading in reader.extract(source, segment)
    ]
    assert steps == read(reader, data)
    assert [(each.member, each.kind, each.pages, each.value("text"), bool(each.error)) for each in steps] == [
        ("a.pdf", "general", (1,), None, False),
        ("a.pdf", "note", (2,), "NOTE a", False),
        ("b.pdf", "unknown", (), None, True),
        ("c.csv", "unknown", (), None, False),
    ]


def test_a_file_shared_among_workers_comes_back_whole_and_in_order(reader):
    bulk = random.Random(1).randbytes(400_000)
    data = zip_of({"a": pages("1", "2", "3"), "b": pages("4"), "c": pages("5", "6"), "d": "a;b", "e": bulk})
    assert reader.open(data) == open_file(data)
    assert len(reader.pids) == 2


def test_a_person_can_force_a_kind(reader):
    [source] = reader.open(pages("total", "other"))
    [segment] = reader.classify(source, "note")
    assert reader.extract(source, segment)[0].value("text") == "total\nother"
    with pytest.raises(BozzaError, match="no kind 'nota'"):
        reader.classify(source, "nota")


def test_nothing_found_is_one_unknown(reader):
    assert [(each.kind, each.warnings) for each in read(reader, pages("NOTE nothing"))] == [
        ("unknown", ("resembles_note",))
    ]
    assert [(each.kind, each.warnings) for each in read(reader, pdf_of([], []))] == [("unknown", ("no_text",))]


def test_a_kind_that_raises_is_an_error_that_quotes_nothing(reader):
    failed, fine = read(reader, pages("NOTE raise ROSSI", "total"))
    assert (failed.kind, failed.error.code, fine.error) == ("note", "reader_failed", None)
    assert "ROSSI" not in failed.error.message


def test_a_crash_costs_only_its_own_file(reader):
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(partial(read, reader), [pages(f"NOTE {text}") for text in ("a", "crash", "b", "c")])
    outcomes = [reading.error.code if reading.error else reading.value("text") for [reading] in results]
    assert outcomes == ["NOTE a", "worker_crashed", "NOTE b", "NOTE c"]


def test_a_file_that_hangs_times_out():
    with start(timeout=0.5) as reader:
        assert read(reader, pages("NOTE hang"))[0].error.code == "timeout"


def test_importing_the_reader_loads_no_parser():
    code = "import sys, bozza.documents.reader; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "cv2", "onnxruntime", "pypdfium2", "PIL", "lxml"} & set(loaded)
