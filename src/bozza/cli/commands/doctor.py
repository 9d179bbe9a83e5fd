import typer

from bozza.cli.language import local
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json

app = typer.Typer()


@app.command(help=local("Check the verifier, trust stores, OCR, workspace and card software."))
def doctor(as_json: JsonFlag = False) -> None:
    from bozza.app.health import workspace_checks
    from bozza.signatures.settings import SignatureSettings
    from bozza.signatures.tools import SignatureTools

    with SignatureTools(SignatureSettings.for_tools(), workspace_checks) as tools:
        result = tools.doctor()
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        for check in result.checks:
            print(f"{check.status}  {check.name}: {check.detail}", *([check.fix] if check.fix else []), sep="\n      ")
    if not result.ok:
        raise typer.Exit(INPUT_FAILED)
