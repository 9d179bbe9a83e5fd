"""Papers as the readers give them, built without files. A value that ends in `?` is not sure."""

import hashlib

from stdnum.it import codicefiscale

from bozza.core.reading import Field, Reading
from bozza.countries.it.reconcile import reconcile
from bozza.rules.dossier import Dossier, Paper


def tax_code(stem):
    return stem + codicefiscale.calc_check_digit(stem)


ME = tax_code("SMPMRA80A01F205")
SPOUSE = tax_code("PRVNNA82B42F205")
CHILD = tax_code("SMPLCU15C03F205")
STRANGER = tax_code("ZZZGNN60D04H501")
EMPLOYER, OTHER_EMPLOYER = "09990060155", "09990070154"
PHARMACY, DOCTOR = "09990010150", "09990020159"


def _fields(values):
    return {
        name: Field(value=str(value).removesuffix("?"), sure=not str(value).endswith("?"))
        for name, value in values.items()
        if value is not None
    }


def paper(name, kind, fields, items=(), warnings=(), taken_at=None):
    reading = Reading(kind=kind, fields=_fields(fields), items=tuple(map(_fields, items)), warnings=tuple(warnings))
    return Paper(
        id=name, sha256=hashlib.sha256(name.encode()).hexdigest(), file=name, reading=reading, taken_at=taken_at
    )


def copy_of(original, name):
    return original.model_copy(update={"id": name, "file": name})


def cu(name="cu", *, items=(), warnings=(), **changes):
    """A full year of permanent work, unless changed. None takes a field out."""
    fields = {
        "tax_code": ME,
        "employer_tax_code": EMPLOYER,
        "tax_year": 2025,
        "municipality_start": "F205",
        "province_start": "MI",
        "box_1": "30000.40",
        "box_6": 365,
        "box_8": "2020-01-01",
        "box_21": "4500.50",
        "box_22": "420.00",
    } | changes
    if income := fields["box_1"] or fields.get("box_2"):
        fields = {"box_718": 1, "box_719": income, "box_721": fields["box_6"], "box_724": 2} | fields
    return paper(name, "it.cu", fields, items, warnings)


def dependant(relation, code, months=12, percent=None):
    return {"item": "dependant", "relation": relation, "tax_code": code, "months": months, "percent": percent}


def receipt(name="receipt", amount="40.00", *, kind="it.pharmacy_receipt", warnings=(), **changes):
    fields = {
        "tax_code": ME,
        "issuer_vat": PHARMACY,
        "date": "2025-03-10",
        "number": "0042-0017",
        "total": amount,
        "deductible": amount,
        "eligible": amount,
        "payment": "traceable",
        "public_provider": "no",
    }
    return paper(name, kind, fields | changes, warnings=warnings)


def invoice(name="invoice", amount="122.00", **changes):
    return receipt(name, amount, **{"kind": "it.medical_invoice", "issuer_vat": DOCTOR, "number": "41/2025"} | changes)


def row(amount="40.00", type="FC", **changes):
    known = {"tax_code": ME, "issuer_vat": PHARMACY, "payment_date": "2025-03-10", "number": "0042-0017"}
    return known | {"amount": amount, "type": type, "traced": "yes"} | changes


def export(*rows, name="export"):
    return paper(name, "it.ts_export", {"tax_code": ME, "rows": len(rows)}, rows)


def f24(name="f24", *rows, **changes):
    items = [{"tribute": tribute, "year": year, "debit": debit} for tribute, year, debit in rows]
    return paper(name, "it.f24", {"tax_code": ME, "date": "2025-06-30", "paid": "X"} | changes, items)


def mortgage(name="mortgage", **changes):
    fields = {"tax_code": ME, "tax_year": 2025, "interest": "5000.00", "holders": 2, "contract_date": "2019-05-17"}
    return paper(name, "it.mortgage_statement", fields | changes, [{"tax_code": ME}, {"tax_code": SPOUSE}])


def printed_return(name, year, cells, items=(), **fields):
    return paper(name, "it.730", {"tax_code": ME, "tax_year": year} | cells | fields, items)


def reconciled(*papers, answers=None, year=2025):
    return reconcile(Dossier(taxpayer=ME, year=year, papers=papers, answers=answers or {}))


def cells(result):
    return {evidence.field: evidence.value for evidence in result.evidence}


def doubted(result):
    return {evidence.field for evidence in result.evidence if not evidence.sure}


def left_out(result):
    return {name: usage.why for name, usage in result.usages.items() if not usage.counts}


def answered(*papers, **by_topic):
    """Reconciled once the questions whose keys end in these topics are answered, follow-ups included."""
    answers = {}
    while True:
        result = reconciled(*papers, answers=answers)
        topics = {question.key: question.key.partition(".")[2].split(".") for question in result.questions}
        new = {key: value for key, parts in topics.items() for topic, value in by_topic.items() if topic in parts}
        if not new:
            return result
        answers |= new
