"""A vet's invoice or receipt."""

from functools import partial

from bozza.countries.it.papers.health.amounts import revised
from bozza.countries.it.papers.health.invoice import read_invoice, score_invoice
from bozza.countries.it.papers.health.paper import FIELDS, HOLDER
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_document
from bozza.i18n import tr

_NAME = "it.vet_receipt"

KIND = Kind(
    name=_NAME,
    label=tr("Vet's receipt"),
    recognise=lambda source: score_invoice(source, "animal", 0.8),
    extract=partial(each_document, read=partial(read_invoice, kind=_NAME, animal=True)),
    fields=FIELDS,
    holder=HOLDER,
    revised=revised,
)
