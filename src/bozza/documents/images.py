"""Photos and scans: JPEG, PNG, TIFF, WebP, HEIC, GIF and BMP."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.documents.ocr import read_picture
from bozza.documents.protocol import Share
from bozza.documents.source import Page
from bozza.i18n import tr

# Pillow knows many more, some of which run outside programs.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF", "GIF", "BMP")
_WORKING_PIXELS = 6_000_000
_A4_AREA = 595 * 842

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # limits.PIXELS applies instead, with a clearer message.


def read_image(data: bytes, share: Share) -> tuple[tuple[Page, ...], str | None]:
    """The pages, and the time when the photo was taken."""
    with _decoding():
        image = _opened(data)
        count = _page_count(image)
    pages = tuple(_page(image, index) for index in share.indexes(count))
    with _decoding():
        return pages, _taken_at(image)


def count_image_pages(data: bytes) -> int:
    with _decoding():
        return _page_count(_opened(data))


def _opened(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=_FORMATS)


@contextmanager
def _decoding() -> Iterator[None]:
    """Only what fails in here is the picture's fault."""
    try:
        yield
    except (OSError, SyntaxError, ValueError, EOFError):
        raise BozzaError("truncated", tr("The picture is cut short or damaged. Copy or take it again.")) from None


def _page_count(image: Image.Image) -> int:
    # In other formats, further frames are previews, depth maps or animation.
    count = image.n_frames if isinstance(image, TiffImagePlugin.TiffImageFile) else 1
    limits.check_pages(count)
    return count


def _taken_at(image: Image.Image) -> str | None:
    # In a PNG, looking for this decodes the picture.
    limits.check_pixels(image.width * image.height)
    written = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    try:
        return datetime.strptime(str(written).strip("\0 "), "%Y:%m:%d %H:%M:%S").isoformat()
    except ValueError:
        return None


def _page(image: Image.Image, index: int) -> Page:
    with _decoding():
        if index:
            image.seek(index)
        pixels = cv2.cvtColor(np.asarray(_on_white(_working_copy(image))), cv2.COLOR_RGB2BGR)
    # A picture has no reliable size, so it is given the area of an A4 sheet.
    return read_picture(pixels, index + 1, math.sqrt(_A4_AREA / (pixels.shape[0] * pixels.shape[1])))


def _working_copy(frame: Image.Image) -> Image.Image:
    limits.check_pixels(frame.width * frame.height)
    scale = math.sqrt(_WORKING_PIXELS / (frame.width * frame.height))
    frame.draft("RGB", (math.ceil(frame.width * scale), math.ceil(frame.height * scale)))
    upright = ImageOps.exif_transpose(frame)
    if upright.mode.startswith("I;16"):
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    elif upright.mode not in ("RGB", "L"):
        upright = upright.convert("RGBA" if upright.has_transparency_data else "L" if upright.mode == "1" else "RGB")
    scale = math.sqrt(_WORKING_PIXELS / (upright.width * upright.height))
    return ImageOps.scale(upright, scale, Image.Resampling.BILINEAR) if scale < 0.9 else upright


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return picture.convert("RGB")
