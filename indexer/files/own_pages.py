"""Telling the web pages that protdex writes, which users keep beside their articles."""

import re
from pathlib import Path

_HEAD_BYTES = 8192
_TITLE = re.compile(
    rb"<title>\s*(?:Protein names marked by protdex|Gene list report by protdex|Mined protein names)\s*</title>"
)


def is_own_page(head: bytes) -> bool:
    """Whether a page that starts with these bytes is protdex's marked articles, or one of its reports."""
    return bool(_TITLE.search(head, 0, _HEAD_BYTES))


def is_own_file(path: str) -> bool:
    """Whether a file is such a page."""
    if not path.lower().endswith(".html"):
        return False
    with Path(path).open("rb") as file:
        return is_own_page(file.read(_HEAD_BYTES))
