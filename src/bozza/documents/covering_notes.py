"""Telling the text that only accompanies a file from text that is a paper itself."""

import re
from collections.abc import Sequence

from bozza.documents.source import Source

MAIL_BODY = "mail_body"

_NUMBER = r"\d+(?:[.,]\d+)*"
_AMOUNT = re.compile(
    rf"(?:€|\beuro?\b|\$|£)\W{{0,3}}({_NUMBER})|(?<![\d.,])({_NUMBER})\s?(?:€|euro?\b)|(?<![\d.,])(\d[\d.]*,\d\d)(?!\d)",
    re.IGNORECASE,
)
# Every Italian company's signature states it.
_SHARE_CAPITAL = re.compile(rf"\bcap(?:itale|\.)?\s*soc(?:iale)?\D{{0,30}}{_NUMBER}", re.IGNORECASE)


def amounts_in(text: str) -> set[str]:
    return {in_cents("".join(groups)) for groups in _AMOUNT.findall(_SHARE_CAPITAL.sub("", text))}


def without_covering_notes(sources: Sequence[Source]) -> list[Source]:
    """An e-mail's text goes if it speaks of an attachment, and each of its amounts is in one."""
    if not any(MAIL_BODY in source.warnings for source in sources):
        return list(sources)
    attached = " ".join(_text(source) for source in sources if MAIL_BODY not in source.warnings)
    known = set(map(in_cents, re.findall(_NUMBER, attached)))

    def covers(source: Source) -> bool:
        text = _text(source)
        return bool(re.search(r"(?i)\balleg|\battach", text)) and bool(known) and amounts_in(text) <= known

    return [source for source in sources if not (MAIL_BODY in source.warnings and covers(source))]


def _text(source: Source) -> str:
    words = (word.text for page in source.pages for word in page.words)
    cells = (cell for table in source.tables for row in table.rows for cell in row)
    return " ".join((*words, *cells, (source.xml or b"").decode(errors="replace")))


def in_cents(number: str) -> str:
    return re.sub(r"\D", "", number) + ("" if re.search(r"[.,]\d\d$", number) else "00")
