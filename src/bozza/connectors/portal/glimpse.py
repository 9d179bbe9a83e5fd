"""The quadro that the person has open when they hand over, read by its fields' names. It takes no request."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from playwright.async_api import Error, Page

from bozza.connectors.portal.maps import PortalMap
from bozza.connectors.portal.routes import origin_of
from bozza.connectors.portal.scripts import script
from bozza.connectors.portal.shapes import FieldShape, PageShape, form_pages, possible_cells
from bozza.connectors.portal.visit import people_in
from bozza.core.errors import BozzaError
from bozza.rules.dossier import Cells, CellValue


class Glimpse(NamedTuple):
    """What one open page of the portal shows.

    `people` are tax codes: the user's, then the taxpayer's if that is someone else.
    """

    address: str
    people: tuple[str, ...]
    fields: tuple[FieldShape, ...]
    values: dict[str, str]

    def cells(
        self, is_cell: Callable[[str], bool], parse_cell: Callable[[str, str], CellValue]
    ) -> tuple[Cells, Cells, tuple[str, ...]]:
        """The typed cells, the computed ones, and the names of all that were seen. No text of the page's gets out."""
        typed: Cells = {}
        computed: Cells = {}
        seen = []
        for page in form_pages([PageShape(path="/", fields=self.fields, identity=None)], is_cell):
            for into, names in ((typed, page.cells), (computed, page.computed)):
                for name, cell in names.items():
                    with suppress(BozzaError):
                        if self.values[name]:
                            into[cell] = parse_cell(cell, self.values[name])
                        seen.append(cell)
        return typed, computed, tuple(seen)


async def take_glimpse(tabs: Sequence[Page], portal_map: PortalMap) -> Glimpse | None:
    """Of the newest tab on the portal, with the frames that are the portal's own."""
    tab = next((each for each in reversed(tabs) if origin_of(each.url) == portal_map.origin), None)
    if tab is None:
        return None
    people: tuple[str, ...] = ()
    fields, values = [], dict[str, str]()
    source = f"identity => {script('glimpse')}({script('fields')}, {script('sight')}, identity)"
    for frame in (each for each in tab.frames if origin_of(each.url) == portal_map.origin):
        with suppress(Error):  # It may be on its way to another page.
            seen = await frame.evaluate(source, portal_map.identity)
            # Further down a page come dependants, so only its first tax code can be the taxpayer's.
            people = people or people_in(seen["identity"]) or people_in(seen["text"])[:1]
            shapes = [shape for shape in map(FieldShape.model_validate, seen["fields"]) if possible_cells(shape)]
            fields += shapes
            values = {shape.name: seen["values"][shape.name] for shape in shapes} | values
    return Glimpse(tab.url, people, tuple(fields), values) if fields else None
