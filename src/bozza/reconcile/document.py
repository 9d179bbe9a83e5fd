"""A paper as reconciling sees it: every value knows where it was read, even once pages are joined."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bozza.core.reading import Field
from bozza.rules.dossier import Paper, Provenance


@dataclass(frozen=True)
class Excerpt:
    """One value on a paper. `key` names the question that would confirm it.

    A person typed a `corrected` one, so it outranks whatever another paper says of the same thing.
    """

    value: str
    sure: bool
    key: str
    source: Provenance
    corrected: bool = False

    @property
    def papers(self) -> tuple[str, ...]:
        return (self.source.paper,) if self.source.paper else ()

    def key_for(self, topic: str) -> str:
        """The key of another question about the same paper or row."""
        return f"{self.key.rpartition('.')[0]}.{topic}"


@dataclass(frozen=True)
class Excerpts:
    """The values of a paper, or of one of its rows."""

    by_name: Mapping[str, Excerpt]

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def __getitem__(self, name: str) -> Excerpt:
        return self.by_name[name]

    def get(self, *names: str) -> Excerpt | None:
        """The first of these that is there."""
        return next((self.by_name[name] for name in names if name in self.by_name), None)

    def value(self, *names: str) -> str | None:
        excerpt = self.get(*names)
        return excerpt.value if excerpt else None

    def certain(self, *names: str) -> str | None:
        excerpt = self.get(*names)
        return excerpt.value if excerpt and excerpt.sure else None

    def amount(self, *names: str) -> Decimal:
        return sum((Decimal(self.value(name) or 0) for name in names), Decimal(0))

    def trusted(self, keys: Container[str]) -> "Excerpts":
        return Excerpts(
            {name: replace(each, sure=each.sure or each.key in keys) for name, each in self.by_name.items()}
        )


@dataclass(frozen=True, eq=False)
class Document:
    """A paper, or the pages joined into one, with its values.

    `tag` comes from the content alone, so question keys survive renaming, copying and further papers.
    """

    papers: tuple[Paper, ...]
    tag: str
    fields: Excerpts
    items: tuple[Excerpts, ...]
    warnings: frozenset[str]

    @property
    def id(self) -> str:
        return self.papers[0].id

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(paper.id for paper in self.papers)

    @property
    def kind(self) -> str:
        return self.papers[0].reading.kind

    @property
    def corrected(self) -> bool:
        return any(paper.corrected for paper in self.papers)

    @property
    def unread(self) -> bool:
        return self.papers[0].reading.error is not None or "no_text" in self.warnings

    @property
    def sure_values(self) -> int:
        return sum(excerpt.sure for excerpts in (self.fields, *self.items) for excerpt in excerpts.by_name.values())

    def items_of(self, sort: str) -> list[Excerpts]:
        return [item for item in self.items if item.value("item") == sort]

    def vouched_for(self) -> "Document":
        """With the doubts that its signature cast lifted, and those about its legibility left."""
        reading, parts = self.papers[0].reading, (self.fields, *self.items)
        keys = {f"{self.tag}.{name}" for name in reading.legible}
        if not reading.edition and "signature_not_intact" in self.warnings:
            # Format 1 kept no such list, and the question that it asked covered the figures too.
            keys = {each.key for part in parts for each in part.by_name.values()}
        fields, *items = (part.trusted(keys) for part in parts)
        return replace(self, fields=fields, items=tuple(items))


def document_of(paper: Paper) -> Document:
    reading = paper.reading
    tag = reading.tag_in(paper.sha256)
    if reading.error and reading.error.code == "empty":
        # All empty files have one content, and a word about one says nothing about the next.
        tag = reading.tag_in(f"{paper.file}/{reading.member}")

    def excerpts(fields: Mapping[str, Field], item: int | None) -> Excerpts:
        prefix = tag if item is None else f"{tag}.{item + 1}"
        return Excerpts(
            {
                name: Excerpt(
                    field.value,
                    field.sure,
                    f"{prefix}.{name}",
                    Provenance(paper=paper.id, field=name, item=item),
                    corrected=item is None and name in paper.corrected,
                )
                for name, field in fields.items()
            }
        )

    items = tuple(excerpts(item, index) for index, item in enumerate(reading.items))
    return Document((paper,), tag, excerpts(reading.fields, None), items, frozenset(reading.warnings))


def joined(pages: Sequence[Document]) -> Document:
    """One document from its pages. Where a value is on several, the first sure one stands."""
    fields: dict[str, Excerpt] = {}
    for page in pages:
        for name, excerpt in page.fields.by_name.items():
            if name not in fields or (excerpt.sure and not fields[name].sure):
                fields[name] = excerpt
    return Document(
        papers=tuple(paper for page in pages for paper in page.papers),
        tag=pages[0].tag,
        fields=Excerpts(fields),
        items=tuple(item for page in pages for item in page.items),
        warnings=frozenset(warning for page in pages for warning in page.warnings),
    )


def conflict(one: Excerpts, other: Excerpts, *names: str) -> bool:
    """Whether both are sure of one of these values, and differ on it."""
    pairs = ((one.certain(name), other.certain(name)) for name in names)
    return any(first and second and first != second for first, second in pairs)
