"""A weaker claim to any page with a total, whose recogniser fails on a page that says NOTE odd."""

from bozza.core.reading import Reading
from bozza.documents.kind import Kind
from bozza.documents.layout import source_text
from bozza.i18n import Text


def recognise(source):
    assert "odd" not in source_text(source)
    return 0.6 if "total" in source_text(source) else 0.4


KIND = Kind("general", Text(it="Altro", en="Other"), recognise, lambda source: [Reading(kind="general")], {})
