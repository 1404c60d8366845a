"""Plain text, whose bytes are kept as they are so that offsets count into the user's own file."""

import codecs

from protdex.indexer.article import Article
from protdex.indexer.errors import UnreadableError

_LONGEST_TITLE = 300  # bytes


def to_utf8(data: bytes, encoding: str) -> bytes:
    """Valid UTF-8 without a BOM."""
    try:
        if encoding != "utf-8":
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except UnicodeError as error:
        raise not_in_encoding(encoding) from error
    if b"\0" in data:
        raise UnreadableError("is binary, or text in UTF-16; save it as UTF-8 text, or pass --encoding utf-16")
    return data.removeprefix(codecs.BOM_UTF8)


def not_in_encoding(encoding: str) -> UnreadableError:
    return UnreadableError(
        f"is not {encoding.upper()} text; name its encoding with --encoding, such as cp1252 or utf-16"
    )


def read_text(utf8: bytes, source: str) -> Article:
    """The first line is the title, if it is short."""
    lines = utf8[: 2 * _LONGEST_TITLE].lstrip()[: _LONGEST_TITLE + 1].splitlines()
    title = lines[0].decode(errors="ignore").strip() if lines and len(lines[0]) <= _LONGEST_TITLE else ""
    return Article(utf8, source, title)
