"""A page that says NOTE. Further words on it make its reader misbehave."""

import os
import time

from bozza.core.reading import Field, Reading
from bozza.documents.kind import Kind
from bozza.documents.layout import source_text
from bozza.i18n import Text


def extract(source):
    text = source_text(source)
    if "raise" in text:
        raise KeyError(text)
    if "crash" in text:
        os._exit(1)
    if "hang" in text:
        time.sleep(600)
    return [] if "nothing" in text else [Reading(kind="note", fields={"text": Field(value=text, sure=True)})]


KIND = Kind("note", Text(it="Nota", en="Note"), lambda source: 0.9 * ("NOTE" in source_text(source)), extract, {})
