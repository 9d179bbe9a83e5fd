"""A form printed twice in one file is one form."""

from collections.abc import Iterable

from bozza.core.reading import Reading


def once(readings: Iterable[Reading]) -> list[Reading]:
    """Of copies the best read one is kept, with the pages of all."""
    kept: list[Reading] = []
    for reading in readings:
        index = next((index for index, other in enumerate(kept) if _are_copies(reading, other)), None)
        if index is None:
            kept.append(reading)
        else:
            best = max(kept[index], reading, key=lambda each: sum(field.sure for field in each.fields.values()))
            kept[index] = best.model_copy(update={"pages": (*kept[index].pages, *reading.pages)})
    return kept


def _are_copies(one: Reading, other: Reading) -> bool:
    """OCR may lose or misread a field of either, but nothing that both are sure of may differ."""
    shared = [(field, other.fields[name]) for name, field in one.fields.items() if name in other.fields]
    alike = sum(ours.value == theirs.value for ours, theirs in shared)
    clash = any(ours.sure and theirs.sure and ours.value != theirs.value for ours, theirs in shared)
    if not shared:
        return not (one.fields or other.fields)
    same_stamp = one.value("reissue") == other.value("reissue")
    return same_stamp and not clash and alike >= 0.8 * len(one.fields.keys() | other.fields.keys())
