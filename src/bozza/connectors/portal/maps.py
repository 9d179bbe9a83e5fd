"""A portal map: everything that Bozza knows about a portal's pages and requests, for one form and year."""

import json
from collections import Counter
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError, model_validator

from bozza.connectors.portal.routes import Request, Route
from bozza.core.errors import UsageError
from bozza.core.hashing import canonical_hash
from bozza.core.model import Value
from bozza.i18n import tr

LOOPBACK = ("127.0.0.1", "localhost")
SHIPPED_YEAR = 2025

Portal = Literal["agenzia", "practice"]
Download = Literal["prefilled", "health_expenses"]
Address = Annotated[str, Field(pattern=r"^/\S*$")]


class _Part(Value):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class FormPage(_Part):
    """A page of the portal that holds cells.

    `cells` and `computed` give the cell of each field by its name. `others` are fields that are never read.

    To save, `save_ticks` are ticked, `save_button` is pressed, and then each of `save_confirms` that a dialog shows.
    With `save_asks`, the browser's own question is answered yes.
    """

    path: Address
    cells: dict[str, str]
    computed: dict[str, str] = {}
    others: tuple[str, ...] = ()
    save_button: str | None = None
    save_ticks: tuple[str, ...] = ()
    save_confirms: tuple[str, ...] = ()
    save_asks: bool = False

    @property
    def field_names(self) -> set[str]:
        return {*self.cells, *self.computed, *self.others}


class Procedure(_Part):
    """The buttons to press on a page, of which the last makes the request with legal effect.

    In the portal's answer, the receipt's number follows `receipt_word`.
    """

    path: Address
    buttons: tuple[str, ...] = Field(min_length=1)
    request: Route
    receipt_word: str = Field("protocollo", min_length=1)


class PortalMap(_Part):
    """A portal's pages and requests, for one year.

    `identity` selects the element that shows the tax code of the user and then, if another, the taxpayer's.

    `effects` are requests known to have legal effect. They win over any read or save that would also match.
    """

    format: Literal[1]
    name: str = Field(pattern=r"^[\w-]{1,60}$")
    year: int
    notes: str = ""
    start: str = Field(pattern=r"^https?://\S+$")
    origin: str = Field(pattern=r"^(https://[a-z0-9.-]+|http://127\.0\.0\.1)(:\d+)?$")
    identity: str
    pages: tuple[FormPage, ...] = ()
    downloads: dict[Download, Address] = {}
    reads: tuple[Route, ...] = ()
    saves: tuple[Route, ...] = ()
    send: Procedure | None = None
    effects: tuple[Route, ...] = ()

    @model_validator(mode="after")
    def _one_field_for_each_cell(self) -> Self:
        uses = Counter(cell for page in self.pages for cell in (*page.cells.values(), *page.computed.values()))
        if repeated := [cell for cell, count in uses.items() if count > 1]:
            raise ValueError(f"more than one field is given for {', '.join(repeated)}")
        return self

    @property
    def sha256(self) -> str:
        return canonical_hash(self.model_dump(exclude_defaults=True))

    @property
    def is_practice(self) -> bool:
        return urlsplit(self.origin).hostname in LOOPBACK

    def kind_of(self, request: Request) -> Literal["send", "effect", "save", "read"] | None:
        def among(*routes: Route) -> bool:
            return any(route.matches(request, self.origin) for route in routes)

        def names(*routes: Route) -> bool:
            return any(route.is_named_by(request, self.origin) for route in routes)

        if among(*self.effects) or names(*self.effects):
            return "effect"
        if self.send and among(self.send.request):
            return "send"
        if self.send and names(self.send.request):
            return "effect"
        if among(*self.saves):
            return "save"
        return "read" if among(*self.reads) else None


def map_path(home: Path, name: str) -> Path:
    return home / "portal" / f"{name}.json"


def load_map(home: Path, portal: Portal, year: int) -> PortalMap:
    """The workspace's map, or else the shipped one. For another year that gives only the address to learn from."""
    name = f"{portal}-{year}"
    if (own := map_path(home, name)).is_file():
        return _parse(own.read_bytes(), str(own))
    known = shipped_map(portal)
    if known.year == year:
        return known
    return PortalMap(format=1, name=name, year=year, start=known.start, origin=known.origin, identity=known.identity)


def shipped_map(portal: Portal) -> PortalMap:
    name = f"{portal}-{SHIPPED_YEAR}.json"
    return _parse(resources.files(__package__).joinpath("shipped", name).read_bytes(), name)


def save_map(home: Path, portal_map: PortalMap) -> Path:
    """The map that it replaces is kept beside it."""
    path = map_path(home, portal_map.name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.exists():
        path.replace(path.with_suffix(".previous.json"))
    path.write_text(portal_map.model_dump_json(indent=2, exclude_defaults=True) + "\n", encoding="utf-8")
    return path


def _parse(data: bytes, where: str) -> PortalMap:
    try:
        return PortalMap.model_validate(json.loads(data))
    except ValidationError as error:
        first = error.errors()[0]
        cause = tr("{key}: {why}").format(key=".".join(map(str, first["loc"])) or "{}", why=first["msg"])
    except (ValueError, RecursionError) as error:
        cause = tr("not JSON in UTF-8: {error}").format(error=error)
    raise UsageError(
        "bad_portal_map",
        tr("{where} is not a portal map ({cause}). Mend it, or delete it.").format(where=where, cause=cause),
    )
