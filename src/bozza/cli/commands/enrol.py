"""`bozza enrol`: the code for the first approval credential."""

from contextlib import closing
from typing import Annotated

import typer

from bozza.cli.language import local

app = typer.Typer()


@app.command(help=local("Show the one-time code for enrolling the first approval credential on the desk."))
def enrol(operator: Annotated[str, typer.Argument(help=local("The name with which you sign in to the desk."))]) -> None:
    from bozza.app.operators import operator_name
    from bozza.approval.enrolment import Enrolment
    from bozza.cli.terminal import need_person
    from bozza.settings import Settings
    from bozza.store.workspace import open_workspace

    need_person(local("The code is shown"))
    operator = operator_name(operator)
    with closing(open_workspace(Settings())) as store:
        code = Enrolment(store).first_code(operator)
    print(local("Enrolment code: {code}").format(code=code))
    print(
        local(
            "Sign in to the desk as {operator}, click your name, and enter it within 15 minutes. Show it "
            "to no assistant."
        ).format(operator=operator)
    )
