"""`bozza doctor`: trying the installation."""

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json

app = typer.Typer()


@app.command(help=local("Check the verifier, trust stores, OCR, workspace and card software."))
def doctor(as_json: JsonFlag = False) -> None:
    from bozza.app.health import installation_checks
    from bozza.signatures.doctor import diagnose
    from bozza.signatures.firmauy.health import doctor_result
    from bozza.signatures.firmauy.settings import tool_settings
    from bozza.signatures.verifier import Verifier

    settings = tool_settings()
    with Verifier(settings) as verifier:
        diagnoses = diagnose(settings, verifier, installation_checks())
    result = doctor_result(diagnoses)
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        for each in diagnoses:
            print(f"{each.status}  {each.subject.say(spoken())}: {each.detail.say(spoken())}")
            if each.fix:
                print(f"      {each.fix.say(spoken())}")
    if not result.ok:
        raise typer.Exit(INPUT_FAILED)
