"""The invoice or receipt of a doctor, dentist, therapist, optician, laboratory or hospital."""

from functools import partial

from bozza.countries.it.papers.health.amounts import revised
from bozza.countries.it.papers.health.invoice import read_invoice, score_invoice
from bozza.countries.it.papers.health.paper import FIELDS, HOLDER
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_document
from bozza.i18n import tr

_NAME = "it.medical_invoice"

KIND = Kind(
    name=_NAME,
    label=tr("Medical invoice"),
    recognise=lambda source: score_invoice(source, "human", 0.75),
    extract=partial(each_document, read=partial(read_invoice, kind=_NAME, animal=False)),
    fields=FIELDS,
    holder=HOLDER,
    revised=revised,
)
