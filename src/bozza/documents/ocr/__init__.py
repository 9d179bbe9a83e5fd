"""Text in pictures. Importing this loads numpy, OpenCV and onnxruntime, so a kind imports it only where it is used."""

from bozza.documents.ocr.confirming import digits_hold, second_look
from bozza.documents.ocr.page import read_picture

__all__ = ["digits_hold", "read_picture", "second_look"]
