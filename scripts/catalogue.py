"""Bring the Italian catalogue in step with the sentences in the source. New ones are left to be translated."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).parent.parent / "src" / "bozza"
CATALOGUE = SOURCE / "i18n" / "locale" / "it" / "LC_MESSAGES" / "bozza.po"

# A sentence's English, and its context.
Key = tuple[str, str | None]

_METHODS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
_KEYWORDS = parse_keywords(["tr:1,1t", "tr:1,2c,2t", "local:1,1t", "local:1,2c,2t", "_", "pgettext:1c,2"])


def sources() -> list[Path]:
    return sorted(path for path in SOURCE.rglob("*") if path.suffix in _METHODS)


def sentences_in(path: Path) -> Iterator[Key]:
    for _, english, _, context in extract_from_file(_METHODS[path.suffix], path, _KEYWORDS, options={"silent": "no"}):
        yield str(english), context


def read() -> dict[Key, str]:
    with CATALOGUE.open("rb") as file:
        return {(str(each.id), each.context): str(each.string) for each in read_po(file) if each.id}


def write(italian: dict[Key, str]) -> None:
    """Sorted, and without dates or line numbers, so that it changes only where a sentence does."""
    catalogue = Catalog("it")
    for english, context in sorted(italian, key=str):
        catalogue.add(english, italian[english, context], context=context).flags.clear()
    with CATALOGUE.open("wb") as file:
        file.write(b'msgid ""\nmsgstr ""\n"Language: it\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n')
        write_po(file, catalogue, width=120, no_location=True, omit_header=True)


if __name__ == "__main__":
    known = read()
    write({key: known.get(key, "") for path in sources() for key in sentences_in(path)})
