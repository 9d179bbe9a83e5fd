"""The checks of `doctor` that need more than the signature tools may import."""

import io

from bozza.core.errors import BozzaError
from bozza.i18n import Text, tr
from bozza.settings import Settings
from bozza.signatures.doctor import REINSTALL, Diagnosis

_PRINTED = "TOTALE 1234,56"


def installation_checks() -> list[Diagnosis]:
    settings = Settings()
    return [_ocr(settings), _workspace(settings)]


def _ocr(settings: Settings) -> Diagnosis:
    """Draws a page and has a real worker read it, which tries the native libraries and the models."""
    from PIL import Image, ImageDraw

    from bozza.documents.reader import Reader

    page, png = Image.new("L", (640, 320), "white"), io.BytesIO()
    ImageDraw.Draw(page).text((60, 130), _PRINTED, font_size=40)
    page.save(png, "PNG")
    with Reader((), 1, settings.timeout) as reader:
        [source] = reader.open(png.getvalue())
    subject = Text.verbatim("OCR")
    if {word.text for each in source.pages for word in each.words} == set(_PRINTED.split()):
        return Diagnosis("PASS", subject, tr("It read a test page."))
    detail = tr("It failed to read a test page: {code}.")
    return Diagnosis("FAIL", subject, detail.format(code=source.error.code if source.error else "misread"), REINSTALL)


def _workspace(settings: Settings) -> Diagnosis:
    """Never creates a workspace. An error's message may name a path, so only its code is reported."""
    from bozza.store.workspace import KEY_INSIDE, open_workspace, workspace_exists

    subject = tr("workspace")
    if not workspace_exists(settings):
        detail = tr("None yet: it is made when first needed.")
        return Diagnosis("WARN", subject, detail)
    try:
        open_workspace(settings).close()
    except BozzaError as error:
        detail = tr("It does not open: {code}.").format(code=error.code)
        fix = tr("Run `bozza check`, which names the cause and changes nothing.")
        return Diagnosis("FAIL", subject, detail, fix)
    if (settings.home / KEY_INSIDE).exists():
        detail = tr("Its key lies in its folder, so a copy of the folder opens.")
        return Diagnosis("WARN", subject, detail, tr("Run: bozza key move"))
    return Diagnosis("PASS", subject, tr("It opens with its key."))
