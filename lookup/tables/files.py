"""From the bytes of a file, which may be gzipped, to its text or to the sheets of its workbook."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from protdex.indexer.errors import ProtdexError, UnreadableError
from protdex.indexer.files.decoding import to_utf8
from protdex.lookup.tables.cells import Grid

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"


@contextmanager
def reading(name: str | os.PathLike[str]) -> Iterator[None]:
    """Name the file in whatever goes wrong. A ValueError's message has the cause and the next step."""
    try:
        yield
    except UnreadableError as error:
        raise ProtdexError(f"{name}: it {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ProtdexError(f"{name}: the compressed file is cut short or damaged; download it again") from error
    except OSError as error:
        raise ProtdexError(f"{name}: {str(error.strerror).lower()}; check the path") from error
    except ValueError as error:
        raise ProtdexError(f"{name}: {error}") from error


def file_bytes(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a file, or an error that names it."""
    with reading(path):
        return Path(path).read_bytes()


def _unpacked(content: bytes) -> bytes:
    return gzip.decompress(content) if content.startswith(_GZIP) else content


def unpacks_to_more(content: bytes, most: int) -> bool:
    """Whether a file, which may be gzipped or a workbook, holds more than so many bytes. No more are unpacked."""
    with suppress(EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):  # reading it will say what is wrong
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most + 1)
        if content.startswith(_ZIP) and len(content) <= most:
            return sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) > most
    return len(content) > most


def file_text(path: Path) -> str:
    """The text of a file, which may be gzipped."""
    with reading(path):
        return to_utf8(_unpacked(path.read_bytes())).decode()


def text_or_sheets(content: bytes, encoding: str) -> str | dict[str, Grid]:
    """The text of a text file, or by their names the sheets of a workbook that are neither hidden nor empty."""
    content = _unpacked(content)
    if content.startswith(_ZIP):
        return _sheets(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old Excel file; save it as .xlsx or CSV")
    return to_utf8(content, encoding).decode()


def _sheets(content: bytes) -> dict[str, Grid]:
    import openpyxl

    sheets = {}
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                sheets[sheet.title] = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    except Exception as error:  # openpyxl passes on whatever its zip and XML libraries raise
        raise ValueError("it is not a readable .xlsx workbook; save it again, or as CSV") from error
    return {name: rows for name, rows in sheets.items() if any(map(any, rows))}


def only_sheet(sheets: dict[str, Grid]) -> Grid:
    """The rows of the one sheet that could be meant."""
    if len(sheets) > 1:
        names = ", ".join(f"`{name}`" for name in sheets)
        raise ValueError(f"any of its sheets {names} could be the one; save the right one as a file of its own")
    return next(iter(sheets.values()), [])
