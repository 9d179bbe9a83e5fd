"""`bozza check-id`: whether an identifier passes its check."""

from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json
from bozza.i18n import tr

app = typer.Typer()

_NAMES = {
    "cedula": "cédula",
    "codice_fiscale": "codice fiscale",
    "partita_iva": "partita IVA",
    "cnic": "CNIC",
    "iban": "IBAN",
}


@app.command(
    "check-id",
    help=local(
        "Check a cédula, codice fiscale, partita IVA, CNIC or IBAN. Valid means consistent, not that it was issued."
    ),
)
def check_id(
    parts: Annotated[
        list[str], typer.Argument(metavar="NUMBER", help=local("One number; spaces, dots and dashes are ignored."))
    ],
    as_json: JsonFlag = False,
) -> None:
    from bozza.core.errors import BozzaError
    from bozza.core.identifiers import identify

    found = identify("".join(parts))
    if found is None:
        message = tr(
            "This is not a cédula (up to 8 digits), partita IVA (11 digits), CNIC (13 digits), codice "
            "fiscale (16 characters) or IBAN. Look for a missing or extra character."
        )
        raise BozzaError("unknown_identifier", message)
    if as_json:
        print_json(found._asdict())
    elif found.valid:
        remark = local(" It has no check digit, so only its form was checked.") if found.type == "cnic" else ""
        valid = tr("{number} is a valid {name}.")
        print(valid.format(number=found.number, name=_NAMES[found.type]).say(spoken()) + remark)
    else:
        print(
            local("{number} is not a valid {names}. Look for a mistyped character.").format(
                number=found.number, names=_NAMES[found.type]
            )
        )
    if not found.valid:
        raise typer.Exit(INPUT_FAILED)
