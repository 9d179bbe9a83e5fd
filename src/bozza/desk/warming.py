"""Getting a large office's desk ready, so that the first person to look does not wait for it."""

from typing import get_args

from bozza.app.board import FEW
from bozza.desk.desk import Desk
from bozza.desk.visit import environment_for
from bozza.i18n import Language


def warm_up(desk: Desk) -> None:
    """Decrypt the client list, work out the board and compile the pages. A small office would rather start at once."""
    if len(clients := desk.directory.search("")) > FEW:
        desk.board.rows(clients, desk.year)
        for environment in map(environment_for, get_args(Language)):
            for name in environment.list_templates(["html"]):
                environment.get_template(name)
