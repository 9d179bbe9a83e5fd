"""One CU, as issuers who redraw the form might print it."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.demo.specimens.boxed import printed_amount
from tests.support.dossiers import EMPLOYER, ME
from tests.support.papers import pdf_of, rows_of
from tests.support.typed import read_file, read_typed, shown

HEAD = f"""CERTIFICAZIONE UNICA 2026 - relativa all'anno 2025
Sostituto d'imposta: ALFA SRL   Codice fiscale {EMPLOYER}
Percipiente: SEMPIO MARIO   Codice fiscale {ME}
DATI FISCALI
"""
BOXES = (
    (1, "Redditi lav. dip. tempo indet.", "28.500,00", "28500.00"),
    (6, "Giorni detraz. lav. dip.", "365", "365"),
    (8, "Inizio rapporto", "01/01/2020", "2020-01-01"),
    (21, "Ritenute IRPEF", "4.100,50", "4100.50"),
    (22, "Add. regionale", "410,00", "410.00"),
    (26, "Add. com. acconto 2025", "60,00", "60.00"),
    (27, "Add. com. saldo 2025", "150,00", "150.00"),
    (29, "Add. com. acconto 2026", "65,00", "65.00"),
    (361, "Imposta lorda", "6.615,00", "6615.00"),
    (367, "Detr. lavoro dip.", "2.514,50", "2514.50"),
    (375, "Imposta netta", "4.100,50", "4100.50"),
    (390, "Cod. tratt. integrativo", "2", "2"),
)
RIGHT = {f"box_{number}": value for number, _, _, value in BOXES}
LISTS = (
    "{0:>3} {1:<32}{2:>12}",
    "Punto {0} - {1:<40} € {2:>12}",
    "{1:<40}({0}){2:>14}",
    "{0}) {1}: {2}",
    "{0:03}  {1:<40}{2:>12}",
    "{0:<4}{1:.<40}{2:.>12}",
)


def boxes(reading):
    return {name: value for name, value in shown(reading.fields).items() if name.startswith("box_")}


@pytest.mark.parametrize("line", [*LISTS, "{1:<40}{2:>12}"])
def test_a_list_with_or_without_numbers(line):
    (reading,) = read_typed(HEAD + "\n".join(line.format(*box) for box in BOXES))
    assert (boxes(reading), reading.warnings) == (RIGHT, ())


def test_a_list_in_two_columns():
    pairs = zip(BOXES[:6], BOXES[6:], strict=True)
    (reading,) = read_typed(HEAD + "\n".join("     ".join(LISTS[0].format(*box) for box in pair) for pair in pairs))
    assert boxes(reading) == RIGHT


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([("{1}", 0, 0, 5), ("{0}", 115, 8, 5), ("{2}", 4, 14, 9)], id="numbers at the right"),
        pytest.param([("{1} ({0})", 0, 0, 6), ("{2}", 30, 14, 9)], id="numbers after the labels"),
        pytest.param([("{0} {1}", 0, 0, 5), ("{2}", 40, 14, 9)], id="numbers before the labels"),
        pytest.param([("{0}", 0, 4, 5), ("{2}", 30, 12, 9), ("{1}", 0, 22, 5)], id="labels underneath"),
    ],
)
def test_boxes(parts):
    drawn = [
        (text.format(*box), 40 + 130 * (index % 4) + across, 160 + 44 * (index // 4) + down, size)
        for index, box in enumerate(BOXES)
        for text, across, down, size in parts
    ]
    (reading,) = read_file(pdf_of(rows_of(HEAD.splitlines(), size=9) + drawn))
    assert boxes(reading) == RIGHT


def test_a_lone_label_that_two_boxes_share_is_not_sure():
    (reading,) = read_typed(f"{HEAD}Redditi di pensione     9.000,00\nAddizionale comunale acconto     20,00")
    assert boxes(reading) == {"box_3": "9000.00", "box_26": "20.00?"}


@pytest.mark.parametrize(("year", "doubt"), [(2024, ""), (2025, "?")])
def test_boxes_721_to_726_were_the_christmas_bonus_in_the_cu_2025(year, doubt):
    head = HEAD.replace("2025", str(year)).replace("2026", str(year + 1))
    bonus = ((1, "Redditi", "20.000,00"), (721, "Reddito", "20.000,00"), (723, "Bonus", "100,00"), (726, "Giorni", 365))
    (reading,) = read_typed(head + "\n".join(LISTS[0].format(*box) for box in bonus))
    assert shown(reading.fields, "box_721", "box_723", "box_726") == (
        f"20000.00{doubt}",
        f"100.00{doubt}",
        f"365{doubt}",
    )


def test_a_date_is_never_the_days_of_the_box_before():
    (reading,) = read_typed(f"{HEAD}3  Redditi di pensione     9.000,00\n7  Giorni pensione     01/03/2022")
    assert (boxes(reading), reading.warnings) == ({"box_3": "9000.00"}, ("cu_unplaced_value",))


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.sampled_from([64, 121, 122, 342, 391, 412, 441, 725]), st.decimals("0.01", "99999.99", places=2), min_size=2
    ),
    st.sampled_from(LISTS),
)
def test_any_amounts_come_back_in_their_own_boxes(amounts, line):
    amounts = {1: Decimal("100000.00")} | dict(sorted(amounts.items()))
    (reading,) = read_typed(HEAD + "\n".join(line.format(n, "Voce", printed_amount(a)) for n, a in amounts.items()))
    assert boxes(reading) == {f"box_{number}": f"{amount:.2f}" for number, amount in amounts.items()}
