"""The kinds of paper as people meet them: labels, and values typed by hand."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from bozza.core.dates import parse_date
from bozza.core.errors import BozzaError
from bozza.core.identifiers import IdentifierType, compact, valid_number
from bozza.core.money import money_text, parse_amount
from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.documents.kind import FieldSpec, FieldType, Kind, kinds_in
from bozza.i18n import Text, tr

_UNKNOWN = tr("Unrecognised paper")
_IDENTIFIERS: dict[FieldType, tuple[IdentifierType, ...]] = {
    "tax_code": ("codice_fiscale", "partita_iva"),
    "iban": ("iban",),
    "cnic": ("cnic",),
    "cedula": ("cedula",),
}


class Kinds:
    """Looks up the kinds of paper that Bozza can read. The readers are imported only when first asked for."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._packages = packages

    @cached_property
    def by_name(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in kinds_in(self._packages)}

    def check(self, name: str) -> None:
        if name != UNKNOWN_KIND and name not in self.by_name:
            raise BozzaError("unknown_kind", tr("There is no kind of paper called {name!r}.").format(name=name))

    def label(self, name: str) -> Text:
        return self.by_name[name].label if name in self.by_name else _UNKNOWN

    def holders(self, reading: Reading) -> list[str]:
        """The names of the filled fields that say whose paper it is."""
        kind = self.by_name.get(reading.kind)
        return [name for name in kind.holder if name in reading.fields] if kind else []

    def revised(self, reading: Reading, changed: Collection[str], typed: Collection[str]) -> Reading:
        kind = self.by_name.get(reading.kind)
        return kind.revised(reading, changed, typed) if changed and kind and kind.revised else reading

    def specs(self, kind: str) -> Mapping[str, FieldSpec]:
        return self.by_name[kind].fields if kind in self.by_name else {}

    def spec(self, kind: str, field: str) -> FieldSpec:
        if (spec := self.specs(kind).get(field)) is None:
            raise BozzaError(
                "unknown_field", tr("A paper of kind {kind} has no field {field!r}.").format(kind=kind, field=field)
            )
        return spec


def canonical_value(spec: FieldSpec, typed: str) -> str:
    """What a person typed, in the form that a reader would have given it."""
    typed = " ".join(typed.split())
    match spec.type:
        case "money":
            return money_text(parse_amount(typed))
        case "date":
            return parse_date(typed).isoformat()
        case "integer":
            if (number := parse_amount(typed)) % 1:
                raise BozzaError("bad_number", tr("{typed!r} is not a whole number.").format(typed=typed))
            return str(int(number))
        case "vat":
            return compact(typed)
        case "code" | "text":
            return typed
    if (identifier := valid_number(typed, *_IDENTIFIERS[spec.type])) is None:
        raise BozzaError(
            "bad_identifier",
            tr("{typed!r} fails its check. Compare it with the paper, letter by letter.").format(typed=typed),
        )
    return identifier
