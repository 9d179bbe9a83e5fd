"""Files of each sort that can hold others, written by the libraries that read them or from the format's own layout."""

import io
import struct
import tarfile

import py7zr
import pypdfium2 as pdfium
import pyzipper

from tests.support.papers import pdf_of, rows_of, zip_of


def tar_of(files, compression=""):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def seven_zip_of(files, **locks):
    with py7zr.SevenZipFile(
        out := io.BytesIO(), "w", filters=None if locks else [{"id": py7zr.FILTER_DEFLATE}], **locks
    ) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return out.getvalue()


def aes_zip_of(files, password):
    with pyzipper.AESZipFile(out := io.BytesIO(), "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(password.encode())
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def pdf_holding(files, page="Open this PDF portfolio in a viewer that can show it."):
    pdf = pdfium.PdfDocument(pdf_of(rows_of([page])))
    for name, content in files.items():
        pdf.new_attachment(name).set_data(content)
    pdf.save(out := io.BytesIO())
    return out.getvalue()


def winmail_of(files):
    def attribute(level, name, data):
        return struct.pack("<BII", level, name, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)

    parts = [struct.pack("<IH", 0x223E9F78, 1), attribute(1, 0x89006, b"\0\0\1\0")]
    for name, content in files.items():
        parts += [attribute(2, 0x69002, bytes(14)), attribute(2, 0x18010, name.encode() + b"\0")]
        parts.append(attribute(2, 0x6800F, content))
    return b"".join(parts)


def outlook_of(files):
    """A compound file whose streams are all small, and whose entries hang from one another to the right."""
    free, end, entries, mini, chain = 0xFFFFFFFF, 0xFFFFFFFE, [], bytearray(), []

    def add(name, content, right=free, sort=1):
        child, start, size = free, end, 0
        entries.append(None)
        index = len(entries) - 1
        if isinstance(content, dict):
            for inner, value in content.items():
                child = add(inner, value, child)
        else:
            sort, start, size, count = 2, len(chain), len(content), -(-len(content) // 64)
            mini.extend(content.ljust(64 * count, b"\0"))
            chain.extend([*range(start + 1, start + count), end])
        if sort == 5:
            start, size = 9, len(mini)
        wide = name.encode("utf-16-le")
        entries[index] = struct.pack("<64sHBB3I36xIQ", wide, len(wide) + 2, sort, 1, free, right, child, start, size)
        return index

    tree = {"__properties_version1.0": struct.pack("<8x4I8x", 0, len(files), 0, len(files))}
    for number, (name, content) in enumerate(files.items()):
        wide = name.encode("utf-16-le")
        values = {0x37050003: 1, 0x3707001F: len(wide) + 2, 0x37010102: len(content)}
        tree[f"__attach_version1.0_#{number:08X}"] = {
            "__properties_version1.0": bytes(8) + b"".join(struct.pack("<IIQ", tag, 6, v) for tag, v in values.items()),
            "__substg1.0_3707001F": wide,
            "__substg1.0_37010102": content,
        }
    add("Root Entry", tree, sort=5)

    def table(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers).ljust(512, b"\xff")

    # Sector 0 is the table, 1 that of the small streams, 2 to 8 the directory, and 9 to 24 the small streams.
    sectors = table([0xFFFFFFFD, end, *range(3, 9), end, *range(10, 25), end])
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9I", 62, 3, 0xFFFE, 9, 6, 1, 2, 0, 4096, 1, 1, end, 0, 0
    )
    directory = b"".join(entries).ljust(7 * 512, b"\0")
    return header.ljust(512, b"\xff") + sectors + table(chain) + directory + bytes(mini).ljust(16 * 512, b"\0")


def word_of(*rows, pasted=()):
    """A row is a paragraph, or a tuple of cells."""

    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    def block(row):
        cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row)
        return paragraph(row) if isinstance(row, str) else f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"

    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    text = f'<w:document xmlns:w="{space}"><w:body>{"".join(map(block, rows))}</w:body></w:document>'
    media = {f"word/media/image{number}.jpeg": picture for number, picture in enumerate(pasted, 1)}
    return zip_of({"[Content_Types].xml": "<Types/>", "word/document.xml": text, **media})


def odt_of(*paragraphs):
    lines = "".join(f"<text:p>{text}</text:p>".replace("\t", "<text:tab/>") for text in paragraphs)
    text = f'<content xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">{lines}</content>'
    return zip_of({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": text})
