"""Plain text, whose bytes are kept as they are so that offsets count into the user's own file."""

import codecs

from protdex.indexer.errors import UnreadableError

_LONGEST_TITLE = 300  # bytes


def to_utf8(data: bytes, encoding: str) -> bytes:
    """Text in some encoding as valid UTF-8 without a BOM."""
    try:
        if encoding != "utf-8":
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except UnicodeError as error:
        step = "name its encoding with --encoding, such as cp1252 or utf-16"
        raise UnreadableError(f"is not {encoding.upper()} text; {step}") from error
    if b"\0" in data:
        raise UnreadableError("is binary, or text in UTF-16; save it as UTF-8 text, or pass --encoding utf-16")
    return data.removeprefix(codecs.BOM_UTF8)


def with_newlines(text: str) -> str:
    """Text whose lines all end in a line feed alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def first_line_title(utf8: bytes) -> str:
    """The first line, if it is short enough to be a title."""
    lines = utf8[: 2 * _LONGEST_TITLE].lstrip()[: _LONGEST_TITLE + 1].splitlines()
    return lines[0].decode(errors="ignore").strip() if lines and len(lines[0]) <= _LONGEST_TITLE else ""
