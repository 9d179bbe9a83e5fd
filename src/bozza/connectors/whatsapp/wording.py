"""Everything that Bozza says to a client. It is built from our own sentences and labels, never from a paper."""

import re

from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.i18n import Text, tr
from bozza.intake.kinds import Kinds

RECEIVED = tr("Thank you, we have received what you sent. We will check it.")
SEND_A_FILE = tr("We can take only photos and documents here, not voice messages or videos.")
SEND_AGAIN = tr("One of the files you sent did not reach us. Could you send it again?")
TOO_MANY = tr("We cannot take more files from this number today. Please send the last ones again tomorrow.")
FILED = tr("We have filed your document: {kind}.")
REJECTED = tr("We could not use one of the documents you sent. Please contact the office to find out why.")

_BETTER_PHOTO = tr(
    "We cannot read one document well. Could you take the photo again, from above, in good light, with all edges?"
)
_MISSING_PAGES = tr(
    "One document, “{kind}”, seems to lack some pages. Please send all of them, if you have not already."
)
_MISSING_FIELD = tr("On one document, “{kind}”, we cannot find this: {field}. Could you send a copy that shows it?")
_BY_ERROR = {
    "locked": tr(
        "One file is locked with a password. Could you send a copy without one? Do not write the password here."
    ),
    "unsupported": tr("We cannot open one of the files. Could you send it as a PDF or a photo?"),
    "too_large": tr("One file is too large. Could you split it into smaller ones?"),
    "empty": SEND_AGAIN,
    "truncated": SEND_AGAIN,
    "unreadable": _BETTER_PHOTO,
}
_LACKS_A_PAGE = re.compile(r"pages?_missing$|_no_\w+_page$")


def about_error(code: str) -> Text | None:
    """`None` for a fault of ours, which the client cannot mend."""
    return _BY_ERROR.get(code)


def request_for(reading: Reading, kinds: Kinds, *, is_photo: bool) -> Text | None:
    """What the client could send to make this paper usable, if anything."""
    if reading.error:
        return about_error(reading.error.code)
    doubted = sum(not field.sure for field in reading.fields.values())
    if is_photo and (reading.kind == UNKNOWN_KIND or doubted == len(reading.fields)):
        return _BETTER_PHOTO
    label = kinds.label(reading.kind)
    if any(map(_LACKS_A_PAGE.search, reading.warnings)):
        return _MISSING_PAGES.format(kind=label)
    kind = kinds.by_name.get(reading.kind)
    if kind and kind.holder and not kinds.holders(reading) and not reading.items:
        return _MISSING_FIELD.format(kind=label, field=kind.fields[kind.holder[0]].label)
    return None
