"""`bozza portal`: the portal's window, its maps and the practice portal."""

from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json
from bozza.i18n import Text, tr

if TYPE_CHECKING:
    from pathlib import Path

    from bozza.connectors.portal.maps import PortalMap

app = typer.Typer()
portal = typer.Typer(help=local("Work on the pre-filled return inside your own login."), no_args_is_help=True)
app.add_typer(portal, name="portal")

Year = Annotated[
    int | None, typer.Option(help=local("The year of the income; that of the shipped maps unless given."), min=2000)
]
Practice = Annotated[bool, typer.Option("--practice", help=local("Use the portal of `bozza portal practice`."))]
_APPROVE_MAP = local("This map only reads until you approve it on the desk: `bozza serve`.")


@portal.command("open")
def open_window(year: Year = None, practice: Practice = False) -> None:
    """Open a browser window in which you log in, and which you can hand to the assistant."""
    from bozza.app.wiring import open_office
    from bozza.connectors.portal.link import offering, only_window
    from bozza.connectors.portal.service import PortalService, propose_verification
    from bozza.connectors.portal.settings import portal_settings
    from bozza.connectors.portal.terminal import take_turns
    from bozza.connectors.portal.window import Window
    from bozza.settings import Settings

    settings, browser = Settings(), portal_settings().find_browser()
    with open_office(settings, create=True) as office, only_window(settings.home), suppress(KeyboardInterrupt):
        portal_map = _chosen_map(settings.home, year, practice)
        if not portal_map.pages:
            _say(
                tr(
                    "Open a quadro of the ordinary 730 and hand over: Bozza compares it with your papers. To "
                    "have it corrected too takes `bozza portal learn`."
                )
            )
        if propose_verification(office.store, portal_map):
            print(_APPROVE_MAP, flush=True)
        with Window(portal_map, browser) as window:
            service = PortalService(office, window, _say)
            with offering(settings.home, service.operations, lambda error: _say(error.text)):
                take_turns(service, _say)


@portal.command()
def learn(year: Year = None, practice: Practice = False) -> None:
    """Make a map of the portal while you go through its pages once."""
    from bozza.app.tax_form import is_cell
    from bozza.app.wiring import open_office
    from bozza.connectors.portal.link import only_window
    from bozza.connectors.portal.maps import save_map
    from bozza.connectors.portal.service import propose_verification
    from bozza.connectors.portal.settings import portal_settings
    from bozza.connectors.portal.terminal import give_lesson
    from bozza.connectors.portal.window import Window
    from bozza.settings import Settings

    settings, browser = Settings(), portal_settings().find_browser()
    with open_office(settings, create=True) as office, only_window(settings.home):
        with Window(_chosen_map(settings.home, year, practice), browser) as window:
            learned = give_lesson(window, is_cell, _say)
        for page in learned.pages:
            print(
                local("{path}: {count} cells, {other_count} other fields").format(
                    path=page.path, count=len(page.cells) + len(page.computed), other_count=len(page.others)
                )
            )
        flags = (f" --year {year}" if year else "") + (" --practice" if practice else "")
        saved = tr("The map is in {path}. Try it: `bozza portal open{flags}`, `bozza portal check`.")
        _say(saved.format(path=save_map(settings.home, learned), flags=flags))
        print(
            _APPROVE_MAP if propose_verification(office.store, learned) else local("It saw no save, so it only reads.")
        )


@portal.command()
def check(as_json: JsonFlag = False) -> None:
    """Try the open window's map on the portal, without writing. Hand the window over first."""
    from bozza.connectors.portal.link import call
    from bozza.core.model import Problem
    from bozza.settings import Settings

    parts = call(Settings().home, "check")
    for part in parts:
        error = part["error"] and Problem.model_validate(part["error"])
        if as_json:
            print_json(part | {"error": error and error.as_json(spoken())})
        elif error:
            _say(tr("FAILED  {part}: {why}").format(part=part["part"], why=error.text))
        else:
            print(f"ok      {part['part']}")
    if any(part["error"] for part in parts):
        raise typer.Exit(INPUT_FAILED)


@portal.command("practice")
def run_practice(
    renamed: Annotated[
        bool, typer.Option("--renamed", help=local("Rename its pages and fields, to rehearse `learn`."))
    ] = False,
) -> None:
    """Run a make-believe portal on this machine, to rehearse on."""
    import time

    from bozza.connectors.portal.settings import portal_settings
    from bozza.demo.portal.agency import USER, Agency
    from bozza.demo.portal.downloads import practice_downloads
    from bozza.demo.portal.naming import RENAMED, USUAL
    from bozza.demo.portal.server import serving
    from bozza.demo.portal.site import practice_site
    from bozza.drafts.actions import Actions
    from bozza.settings import Settings
    from bozza.store.workspace import open_workspace, workspace_exists

    port = portal_settings().practice_port
    if workspace_exists(Settings()):
        with closing(open_workspace(Settings())) as store:
            Actions(store).forget_practice()
    agency = Agency(lambda effect: print(tr("Ledger:").say(spoken()), *effect, flush=True))
    with serving(practice_site(agency, RENAMED if renamed else USUAL, practice_downloads()), port):
        print(
            local(
                "The practice portal is at http://127.0.0.1:{port}/ and its taxpayer is {user}. Ctrl-C stops it."
            ).format(port=port, user=USER)
        )
        print(
            local("In another terminal, run `bozza portal open --practice`. Every legal effect is listed here."),
            flush=True,
        )
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)
    print(local("Effects in the ledger: {count}").format(count=len(agency.ledger)))


def _say(text: Text) -> None:
    print(text.say(spoken()), flush=True)


def _chosen_map(home: "Path", year: int | None, practice: bool) -> "PortalMap":
    from bozza.connectors.portal.maps import SHIPPED_YEAR, load_map
    from bozza.connectors.portal.settings import portal_settings
    from bozza.demo.portal.server import at_port

    portal_map = load_map(home, "practice" if practice else "agenzia", year or SHIPPED_YEAR)
    return at_port(portal_map, portal_settings().practice_port) if practice else portal_map
