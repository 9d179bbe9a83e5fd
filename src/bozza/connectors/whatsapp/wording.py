"""Everything that Bozza says to a client. It is built from our own sentences and labels, never from a paper."""

import gettext
import re

from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.i18n import Text, tr
from bozza.i18n.text import CATALOGUES, DOMAIN
from bozza.intake.kinds import Kinds
from bozza.store.tables.connections import ReplyText
from bozza.store.values import Rejection

_URDU = gettext.translation(DOMAIN, CATALOGUES, ["ur"])


def _reply(text: Text, **labels: Text) -> ReplyText:
    """The Urdu catalogue holds only these sentences, so a label in one stays English."""
    urdu = _URDU.gettext(text.en).format(**{name: label.en for name, label in labels.items()})
    filled = text.format(**labels)
    return ReplyText(filled.it, filled.en, urdu)


RECEIVED = _reply(tr("Thank you, we have received what you sent. We will check it."))
SEND_A_FILE = _reply(tr("We can take only photos and documents here, not voice messages or videos."))
SEND_AGAIN = _reply(tr("One of the files you sent did not reach us. Could you send it again?"))
LOST = _reply(
    tr(
        "One of your messages did not reach us. If it was a photo or a document, could you send it again, "
        "without “view once”?"
    )
)
TOO_MANY = _reply(tr("We cannot take more files from this number today. Please send the last ones again tomorrow."))
REJECTED = {
    Rejection.ILLEGIBLE: _reply(tr("We could not read one of the documents you sent. Could you send a clearer copy?")),
    Rejection.INCOMPLETE: _reply(
        tr("One of the documents you sent is incomplete. Could you send it whole, with every page?")
    ),
    Rejection.WRONG_YEAR: _reply(
        tr("One of the documents you sent is for another year. Could you send the one for the year of your return?")
    ),
    Rejection.WRONG_PERSON: _reply(
        tr("One of the documents you sent is in someone else's name. Could you send the one in yours?")
    ),
    Rejection.DUPLICATE: _reply(
        tr("We already had one of the documents you sent. There is nothing that you need to do.")
    ),
    Rejection.NOT_NEEDED: _reply(
        tr("One of the documents you sent is not needed for your return. There is nothing that you need to do.")
    ),
    Rejection.OTHER: _reply(
        tr("We could not use one of the documents you sent. Please contact the office to find out why.")
    ),
}

_FILED = tr("We have filed your document: {kind}.")
_BETTER_PHOTO = _reply(
    tr("We cannot read one document well. Could you take the photo again, from above, in good light, with all edges?")
)
_MISSING_PAGES = tr(
    "One document, “{kind}”, seems to lack some pages. Please send all of them, if you have not already."
)
_MISSING_FIELD = tr("On one document, “{kind}”, we cannot find this: {field}. Could you send a copy that shows it?")
_BY_ERROR = {
    "locked": _reply(
        tr("One file is locked with a password. Could you send a copy without one? Do not write the password here.")
    ),
    "unsupported": _reply(tr("We cannot open one of the files. Could you send it as a PDF or a photo?")),
    "too_large": _reply(tr("One file is too large. Could you split it into smaller ones?")),
    "empty": SEND_AGAIN,
    "truncated": SEND_AGAIN,
    "unreadable": _BETTER_PHOTO,
}
_LACKS_A_PAGE = re.compile(r"pages?_missing$|_no_\w+_page$")


def filed(kind: Text) -> ReplyText:
    return _reply(_FILED, kind=kind)


def about_error(code: str) -> ReplyText | None:
    """`None` for a fault of ours, which the client cannot mend."""
    return _BY_ERROR.get(code)


def request_for(reading: Reading, kinds: Kinds, *, is_photo: bool) -> ReplyText | None:
    """What the client could send to make this paper usable, if anything."""
    if reading.error:
        return about_error(reading.error.code)
    doubted = sum(not field.sure for field in reading.fields.values())
    if is_photo and (reading.kind == UNKNOWN_KIND or doubted == len(reading.fields)):
        return _BETTER_PHOTO
    label = kinds.label(reading.kind)
    if any(map(_LACKS_A_PAGE.search, reading.warnings)):
        return _reply(_MISSING_PAGES, kind=label)
    kind = kinds.by_name.get(reading.kind)
    if kind and kind.holder and not kinds.holders(reading) and not reading.items:
        return _reply(_MISSING_FIELD, kind=label, field=kind.fields[kind.holder[0]].label)
    return None
