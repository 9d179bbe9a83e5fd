"""The two recognisers that are made from the shipped one, and how their answers become words."""

import cv2
import numpy as np
import pytest

from bozza.core.reading import Box
from bozza.documents.identity.face import card_dates
from bozza.documents.ocr import confirming, models, recognition
from bozza.documents.ocr.detection import rectangle
from bozza.documents.source import Page, Word
from tests.support.papers import pdf_of, picture_of

LINE = "Totale € 1.234,56 già pagato il 07/08/2025"


@pytest.fixture(scope="module")
def strip():
    pixels = np.array(picture_of(pdf_of([(LINE, 4, 12, 12)], size=(240, 16)), dpi=216).convert("RGB"))
    return cv2.resize(pixels, (720, 48))


def answer(monkeypatch, *frames, quick=None):
    """Make the networks give these probabilities, and the rest of each frame to the blank."""

    def run(network, _):
        given = quick if quick and network == models.QUICK_RECOGNISER else frames
        output = np.array([[frame.get(each, 0) for each in models.characters()] for frame in given], np.float32)
        output[:, 0] = 1 - output.sum(axis=1)
        return output

    monkeypatch.setattr(recognition, "run", run)
    return np.zeros((48, 96, 3), np.uint8), rectangle(0, 0, 96, 48)


@pytest.mark.parametrize("network", [models.RECOGNISER, models.QUICK_RECOGNISER])
def test_both_recognisers_read_clear_print_with_confidence(strip, network):
    words = recognition.recognise(strip, rectangle(0, 0, 720, 48), network=network).words
    assert [word.text for word in words] == LINE.split()
    assert min(word.confidence for word in words) > 0.9


def test_the_quick_recogniser_is_another_network_with_close_answers(strip):
    exact, quick = (models.run(network, strip) for network in (models.RECOGNISER, models.QUICK_RECOGNISER))
    assert 1e-5 < np.abs(exact - quick).max(axis=1).mean() < 0.03


@pytest.mark.parametrize(("chance", "expected"), [(0.3, ["1", "2"]), (0.1, ["12"])])
def test_a_space_spread_over_a_gap_parts_two_numbers(monkeypatch, chance, expected):
    line = answer(monkeypatch, {"1": 1}, *[{" ": chance}] * 3, {"2": 1})
    assert [word.text for word in recognition.recognise(*line).words] == expected


@pytest.mark.parametrize(("chance", "expected"), [(0.6, "8"), (0.99, "3")])
def test_only_a_doubtful_number_is_read_again_in_full_precision(monkeypatch, chance, expected):
    pixels, quad = answer(monkeypatch, {"8": 1}, quick=[{"3": chance}])
    assert [word.text for word in recognition.recognise_all(pixels, [quad])] == [expected]


@pytest.mark.parametrize(("last", "expected"), [("B", "S/B"), ("3", "5/3")])
def test_a_lone_digit_among_letters_is_read_again_sooner(monkeypatch, last, expected):
    rest = [{"/": 1}, {last: 1}]
    pixels, quad = answer(monkeypatch, {"S": 1}, *rest, quick=[{"5": 0.8}, *rest])
    assert [word.text for word in recognition.recognise_all(pixels, [quad])] == [expected]


def test_a_number_that_runs_into_a_date_is_read_again(monkeypatch):
    def frames(text):
        return [{letter: 1} for letter in text]

    pixels, quad = answer(monkeypatch, *frames("74 05/01/2025"), quick=frames("7405/01/2025"))
    assert [word.text for word in recognition.recognise_all(pixels, [quad])] == ["74", "05/01/2025"]


@pytest.mark.parametrize(("rival", "holds"), [("8", False), ("B", True)])
def test_a_digit_that_still_wins_is_doubted_when_another_digit_gains_on_it(monkeypatch, strip, rival, holds):
    answer(monkeypatch, {"1": 1}, {" ": 1}, {"3": 0.85, rival: 0.15})
    page = Page(number=1, width=240, height=16, words=(), image=cv2.imencode(".jpg", strip)[1].tobytes())
    assert confirming.digits_hold(page, Word("13", Box(4, 2, 30, 14), "ocr", 0.99)) is holds


def test_a_point_read_as_a_comma_does_not_hide_the_century_on_a_card():
    assert [value for value, _, _ in card_dates("01,02.1921")] == ["1921-02-01"]
