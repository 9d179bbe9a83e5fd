from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.documents.identity.mrz import check_digit, parse
from tests.support.identity import zone_lines
from tests.support.typed import read_typed, shown

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
numbers = st.from_regex(r"[A-HJ-NP-Z]{0,3}[0-9]{6}|[A-HJ-NP-Z]{2}[0-9]{5}[A-HJ-NP-Z]{2}|[0-9]{9}", fullmatch=True)
births = st.dates(date(1940, 1, 1), date(2020, 12, 31)).map(lambda day: f"{day:%y%m%d}")
formats = st.sampled_from(["TD1", "TD2", "TD3"])


def read_zone(lines, *more, origin="ocr"):
    [reading] = read_typed("\n".join([*more, "", *lines]), origin=origin)
    return reading


def test_check_digits_match_the_worked_examples_of_icao_9303():
    assert [check_digit(text) for text in ("520727", "AB2134<<<", "L898902C3")] == ["3", "5", "6"]


@seeded
@given(formats, numbers, births)
def test_a_clean_zone_is_read_whole(format, number, birth):
    zone = parse(*[*zone_lines(format, number, birth), ""][:3])
    assert (zone.format, zone.number.value, zone.birth, zone.whole) == (format, number, (birth, True), True)
    assert (zone.surname, zone.given_names, zone.state) == ("DE LUCA", "ANNA SOFIA", "NLD")


@seeded
@given(formats, numbers, births, st.randoms(use_true_random=False))
def test_confused_letters_and_miscounted_fillers_never_give_a_wrong_sure_value(format, number, birth, random):
    twins = {"0": "O", "1": "I", "5": "S", "8": "B", "2": "Z", "O": "0", "I": "1", "S": "5", "B": "8"}
    lines = [
        "".join(twins.get(char, char) if random.random() > 0.96 else char for char in line).replace("<<<<<", "<<<", 1)
        for line in zone_lines(format, number, birth)
    ]
    fields = read_zone(lines).fields
    if (found := fields.get("document_number")) and found.sure:
        assert found.value == number
    if found := fields.get("date_of_birth"):
        assert found.value[2:].replace("-", "") == birth


@seeded
@given(formats, st.integers(0, 8), st.integers(1, 9))
def test_one_wrong_digit_in_the_number_is_never_sure(format, place, shift):
    number = "482915736"
    wrong = f"{number[:place]}{(int(number[place]) + shift) % 10}{number[place + 1 :]}"
    reading = read_zone([line.replace(number, wrong) for line in zone_lines(format, number)])
    assert not reading.fields["document_number"].sure
    assert "mrz_check_failed" in reading.warnings


@seeded
@given(st.lists(st.text("ABFM019<", max_size=50), min_size=3, max_size=3))
def test_noise_raises_nothing_and_gives_clean_values(lines):
    zone = parse(*lines)
    assert zone is None or "<" not in zone.number.value + zone.surname


@pytest.mark.parametrize(("format", "kind"), [("TD1", "identity_card"), ("TD2", "identity_card"), ("TD3", "passport")])
def test_zeros_read_as_letters_are_repaired(format, kind):
    reading = read_zone([line.replace("0", "O") for line in zone_lines(format, "XK4070216", "800105")])
    assert (reading.kind, *shown(reading.fields, "document_number", "date_of_birth")) == (
        kind,
        "XK4070216",
        "1980-01-05",
    )


def test_a_name_is_sure_only_when_the_print_repeats_it():
    lines = zone_lines("TD3")
    assert shown(read_zone(lines).fields, "name") == ("ANNA SOFIA DE LUCA?",)
    assert shown(read_zone(lines, "De Luca", "Anna Sofia").fields, "name") == ("ANNA SOFIA DE LUCA",)


def test_a_passport_without_its_first_line_still_gives_number_and_birth():
    reading = read_zone(zone_lines("TD3")[1:])
    assert (reading.kind, *shown(reading.fields, "document_number", "name")) == ("passport", "XK4472916", None)


def test_germany_has_a_code_of_one_letter():
    reading = read_zone(zone_lines("TD1", "T22000129", state="D<<"))
    assert shown(reading.fields, "document_number", "issuing_state") == ("T22000129", "D")


@pytest.mark.parametrize("joint", ["", "<"])
def test_a_long_number_runs_on_into_the_optional_data(joint):
    first = f"IDBEL592483716<482{check_digit(f'592483716{joint}482')}".ljust(30, "<")
    second = zone_lines("TD1", state="BEL")[1][:-1]
    second += check_digit(first[5:] + second[:7] + second[8:15] + second[18:])
    assert shown(read_zone([first, second]).fields, "document_number") == ("592483716482",)


def test_the_older_french_card():
    first = "IDFRA" + "MARTIN".ljust(25, "<") + "751042"
    second = f"140375104821{check_digit('140375104821')}CLAIRE<<MARIE<790412{check_digit('790412')}F"
    reading = read_zone([first, second + check_digit(first + second)], origin="text")
    assert shown(reading.fields, "document_number", "date_of_birth", "name") == (
        "140375104821",
        "1979-04-12",
        "CLAIRE MARIE MARTIN",
    )


def test_the_print_gives_the_century_of_a_very_old_holder():
    assert shown(read_zone(zone_lines("TD3", birth="220304"), "04.03.1922").fields, "date_of_birth") == ("1922-03-04?",)


def test_print_that_contradicts_the_zone_is_reported():
    reading = read_zone(zone_lines("TD3"), "Date of birth", "17.05.1984", origin="text")
    assert (shown(reading.fields, "date_of_birth"), reading.warnings) == (("1983-05-17?",), ("mrz_differs_from_print",))


def test_a_misreading_that_the_check_digit_cannot_see_is_caught_by_the_print():
    lines = [line.replace("L8989", "18989") for line in zone_lines("TD3", "L898902C3")]
    assert not read_zone(lines, "L898902C3").fields["document_number"].sure


def test_a_visa_is_no_passport():
    first, second = zone_lines("TD3")
    assert read_zone(["V" + first[1:], second]).kind == "unknown"


def test_two_passports_are_two_documents_on_two_pages_and_doubted_on_one():
    one, other = ("\n".join(zone_lines("TD3", *each)) for each in (("XK4472916", "830517"), ("NP3358127", "610922")))
    assert [each.value("document_number") for each in read_typed(one, other)] == ["XK4472916", "NP3358127"]
    [both] = read_typed(f"{one}\n\n\n\n{other}")
    assert (shown(both.fields, "document_number"), both.warnings) == (("XK4472916?",), ("several_documents",))
