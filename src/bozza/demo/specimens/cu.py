"""An invented Certificazione Unica."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stdnum.it import codicefiscale

from bozza.countries.it.papers.cu.boxes import boxes_for
from bozza.demo.specimens.boxed import BOLD, FormBox, FormPage, Look, printed_amount, printed_date


class Dependant(NamedTuple):
    """A dependant to list on an invented CU.

    `relation` is C for the spouse, F1 for the first child and F for the others.
    """

    relation: str
    tax_code: str
    months: int = 12
    percent: int | None = None


_SECTIONS = {
    "DATI FISCALI": ((1, 2, 3, 4), (5, 6, 7, 8, 9, 10, 11)),
    "RITENUTE": ((21, 22, 26, 27, 29), (30, 31, 33, 34)),
    "ASSISTENZA FISCALE DICHIARANTE": ((64, 74, 84, 94),),
    "ACCONTI DICHIARANTE": ((121, 122, 124, 126, 127),),
    "ONERI DETRAIBILI": ((341, 342, 343, 344, 345, 346), (347, 348, 349, 350, 351, 352)),
    "DETRAZIONI E CREDITI": ((361, 362, 367, 368), (369, 370, 374, 375), (390, 391, 392)),
    "PREVIDENZA COMPLEMENTARE": ((411, 412, 413, 415), (421, 422, 423, 424)),
    "ONERI DEDUCIBILI": ((431, 432, 433), (441, 442, 444)),
    "ALTRI DATI": ((462, 463, 474, 475),),
    "DATI RELATIVI AI CONGUAGLI": ((531, 532, 533, 534), (537, 538, 539, 540), (545, 546, 547, 548)),
    "SOMME EROGATE PER PREMI DI RISULTATO": ((571, 572, 573), (576, 578, 579)),
}
_AFTER_THE_FAMILY = {
    "RIMBORSI DI BENI E SERVIZI": ((701, 702, 703, 704), (705, 706)),
    "SOMMA CHE NON CONCORRE AL REDDITO": ((718, 719, 720, 721), (724, 725, 726)),
}
_RELATIONS = {"C": "C Coniuge", "F1": "F1 Primo figlio", "F": "F Figlio"}


def certificazione_unica(
    *,
    tax_code: str,
    name: str,
    employer_tax_code: str,
    employer: str,
    year: int,
    boxes: Mapping[int, str],
    municipality: tuple[str, str, str] = ("MILANO", "MI", "F205"),
    dependants: Sequence[Dependant] = (),
    reissue: bool = False,
    signed_on: str | None = None,
    look: Look | None = None,
) -> bytes:
    """`boxes` holds canonical values by box number, and `municipality` a name, a province and a cadastral code."""
    drawn = {box for rows in (_SECTIONS | _AFTER_THE_FAMILY).values() for row in rows for box in row}
    if strangers := boxes.keys() - boxes_for(year).keys():
        raise ValueError(f"The specimen has no box {min(strangers)}.")
    head = (
        FormBox("", "Codice fiscale del percipiente", tax_code, 3),
        FormBox("", width=4, boxed=False),
        FormBox("", "Mod. N.", "1"),
    )
    sheet = FormPage(look or Look(), head)
    sheet.title(f"CERTIFICAZIONE UNICA {year + 1}", 20)
    sheet.title(f"CERTIFICAZIONE DI CUI ALL'ART. 4 DEL D.P.R. 22 LUGLIO 1998, n. 322, RELATIVA ALL'ANNO {year}", 7.5)
    if reissue:
        sheet.write(400, 46, "ANNULLA E SOSTITUISCE", 11, BOLD)
    sheet.section(
        "DATI ANAGRAFICI DEL DATORE DI LAVORO O ENTE PENSIONISTICO",
        [[FormBox(1, "Codice fiscale", employer_tax_code), FormBox(2, "Cognome o Denominazione", employer, 2)]],
    )
    sheet.section("DATI RELATIVI AL DIPENDENTE O PENSIONATO", _personal_rows(tax_code, name, year, municipality))
    signed = printed_date(signed_on or f"{year + 1}-03-10")
    sheet.section("", [[FormBox("", "DATA", signed), FormBox("", "FIRMA DEL SOSTITUTO DI IMPOSTA", employer, 3)]])
    sheet.turn_page()
    sheet.title("CERTIFICAZIONE LAVORO DIPENDENTE, ASSIMILATI ED ASSISTENZA FISCALE", 9)
    _fiscal_sections(sheet, _SECTIONS, boxes, year)
    if rare := sorted(boxes.keys() - drawn):
        _fiscal_sections(sheet, {"ALTRI PUNTI": [rare[at : at + 4] for at in range(0, len(rare), 4)]}, boxes, year)
    if dependants:
        rows = [_family_row(631 + index, dependant) for index, dependant in enumerate(dependants)]
        sheet.section("DATI RELATIVI AL CONIUGE E AI FAMILIARI A CARICO", rows)
    _fiscal_sections(sheet, _AFTER_THE_FAMILY, boxes, year)
    return sheet.pdf()


def _personal_rows(tax_code: str, name: str, year: int, municipality: tuple[str, str, str]) -> list[list[FormBox]]:
    born = printed_date(codicefiscale.get_birth_date(tax_code, year - 99).isoformat())
    person = [
        FormBox(1, "Codice fiscale", tax_code, 1.3),
        FormBox(2, "Cognome e nome", name, 1.7),
        FormBox(5, "Data di nascita", born),
    ]

    def domicile(first: int, on: int, town: str, province: str, code: str) -> list[FormBox]:
        return [
            FormBox(first, f"DOMICILIO FISCALE ALL'1/1/{on} - Comune", town, 4),
            FormBox(first + 1, "Provincia (sigla)", province),
            FormBox(first + 2, "Codice comune", code),
        ]

    return [person, domicile(20, year, *municipality), domicile(24, year + 1, "", "", "")]


def _fiscal_sections(
    sheet: FormPage, sections: Mapping[str, Sequence[Sequence[int]]], values: Mapping[int, str], year: int
) -> None:
    for heading, rows in sections.items():
        sheet.section(heading, [[_cell(number, values.get(number, ""), year) for number in row] for row in rows])


def _cell(number: int, value: str, year: int) -> FormBox:
    box = boxes_for(year)[number]
    label = box.labels[0] + {26: f" {year}", 27: f" {year}", 29: f" {year + 1}"}.get(number, "")
    if value and box.type in ("money", "date"):
        value = printed_amount(value) if box.type == "money" else printed_date(value)
    return FormBox(number, label, value, {"code": 0.5, "integer": 0.6, "date": 1.3, "tax_code": 1.2}.get(box.type, 1))


def _family_row(number: int, dependant: Dependant) -> list[FormBox]:
    return [
        FormBox(number, width=0.5, boxed=False),
        FormBox(1, "", "X", 0.6),
        FormBox(_RELATIONS[dependant.relation], width=1.4, boxed=False),
        FormBox(4, "Codice fiscale", dependant.tax_code, 2.6),
        FormBox(5, "N. mesi a carico", str(dependant.months)),
        FormBox(7, "Percentuale di detrazione", str(dependant.percent or "")),
    ]
