"""A client's details as people type them, in a form or in a spreadsheet."""

import re

from bozza.core.errors import BozzaError
from bozza.core.identifiers import compact, identify, valid_number
from bozza.i18n import tr

_LONGEST = 200
_PHONE = re.compile(r"\+?(?:[\s()./-]*\d){6,15}")
_LONGEST_PHONE = 13
_MOST_PARTS = 16
_WHOLE_PHONE = re.compile(r"(\+|00)39(3\d{8,9}|0\d{7,10})|(\+|00)(?!39)\d{9,13}|3\d{8,9}|0\d{7,10}")
_ASIDE = re.compile(r"\(?(e|o|and|or|tel|cell?|casa|uff|ufficio|fisso|lavoro)[.:)]*", re.IGNORECASE)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


def plain(typed: str, field: str) -> str:
    """On one line, without the invisible characters that come with pasted text."""
    text = " ".join("".join(each for each in typed if each.isprintable() or each.isspace()).split())
    if len(text) > _LONGEST:
        raise BozzaError("too_long", tr("Too long: {most} characters at most.").format(most=_LONGEST), field)
    return text


def tax_code(typed: str) -> str | None:
    if not (text := plain(typed, "tax_code")):
        return None
    if code := valid_number(text, "codice_fiscale", "partita_iva"):
        return code
    raise BozzaError(
        "bad_tax_code",
        tr("“{value}” is not a valid tax code. Check it letter by letter.").format(value=text),
        "tax_code",
    )


def contacts(typed: str) -> tuple[str, ...]:
    listed = tuple(dict.fromkeys(each for piece in _listed(typed, "contacts") for each in _apart(piece)))
    for each in listed:
        if not (_PHONE.fullmatch(each) or _EMAIL.fullmatch(each)):
            raise BozzaError(
                "bad_contact",
                tr("“{value}” is neither a phone number nor an e-mail address.").format(value=each),
                "contacts",
            )
    return listed


def _apart(piece: str) -> list[str]:
    """Several contacts with no comma between them. `02/1234567` and `333 - 1234567` are one."""
    if _EMAIL.fullmatch(piece) or (_PHONE.fullmatch(piece) and len(re.sub(r"\D", "", piece)) <= _LONGEST_PHONE):
        return [piece]
    parts = [part for word in piece.split() for part in ([word] if "@" in word else re.split(r"[/|-]", word))]
    parts = [part for part in parts if part and not _ASIDE.fullmatch(part)]
    return (_grouped(parts) if len(parts) <= _MOST_PARTS else None) or [piece]


def _grouped(parts: list[str]) -> list[str] | None:
    if not parts:
        return []
    for count in range(len(parts), 0, -1):
        first = " ".join(parts[:count])
        whole = _EMAIL.fullmatch(first) or _WHOLE_PHONE.fullmatch(re.sub(r"[\s().]", "", first))
        if whole and (rest := _grouped(parts[count:])) is not None:
            return [first, *rest]
    return None


def identifiers(typed: str) -> tuple[str, ...]:
    """A number of a type with no check, such as a passport's, is taken as it is."""
    listed = _listed(typed, "identifiers")
    for each in listed:
        known = identify(each)
        # Seven or eight digits may as well be an NTN as a cédula.
        checked = known is None or known.valid or known.type == "cedula"
        if not (checked and re.fullmatch(r"[A-Z\d/]*\d[A-Z\d/]*", compact(each))):
            raise BozzaError(
                "bad_other_number", tr("“{value}” is not a valid number.").format(value=each), "identifiers"
            )
    return tuple(dict.fromkeys(map(compact, listed)))


def _listed(typed: str, field: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (plain(each, field) for each in re.split(r"[,;\n]", typed)))))
