"""Keeping a large office's desk ready, so that the first person to look does not wait for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from fastapi import FastAPI, Request

from bozza.app.board_sheet import Wanted
from bozza.app.kept_board import LARGE
from bozza.app.proposal_queue import pending
from bozza.desk.desk import Desk
from bozza.desk.pages import board, clients, papers, queue
from bozza.desk.visit import Visit, environment_for
from bozza.i18n import Language
from bozza.intake.watches import watching
from bozza.tools.registry import log_failure

_FOLLOW_SECONDS = 2.0


@contextmanager
def kept_warm(app: FastAPI) -> Iterator[None]:
    """Decrypt the client list, work out the board and make the main pages. A small office starts without."""
    desk: Desk = app.state.desk
    if len(desk.directory.entries()) > LARGE:
        desk.board.follow()
        for environment in map(environment_for, get_args(Language)):
            for name in environment.list_templates(["html"]):
                environment.get_template(name)
        try:
            _rehearse(app, desk)
        except Exception as error:
            # One client's or paper's page must not keep the whole desk from starting.
            log_failure("desk", error)
        # The workers have gone on meanwhile.
        desk.board.follow()
    with watching([(desk.board.follow, _FOLLOW_SECONDS)], grace=_FOLLOW_SECONDS):
        yield


def _rehearse(app: FastAPI, desk: Desk) -> None:
    """For no one. Routes, queries, the law and the kinds of paper are all prepared when first used."""
    scope = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "headers": []}
    for route in app.routes:
        route.matches(scope)
    visit = Visit(Request(scope), desk)
    for item in pending(desk.store, "", 0)[:1]:
        papers.show(visit, item.record.paper.id)
    for line in desk.board.choose(desk.year, Wanted(order="result"), size=1).lines:
        clients.show(visit, line.client.id)
        if line.return_id:
            desk.office.returns.work_out(line.return_id)
    queue.show(visit)
    board.show(visit)
