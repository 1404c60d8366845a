"""Articles with their mentions, in the formats that text-mining tools read.

A character that a format cannot hold becomes one space, so offsets are the same in all of them.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import encode
from protdex.lookup.annotated.bioc import bioc_json, bioc_xml
from protdex.lookup.annotated.iob2 import iob2
from protdex.lookup.annotated.pubtator import pubtator
from protdex.lookup.mentions.results import Annotated


def _html(articles: Iterable[Annotated]) -> Iterator[str]:
    from protdex.lookup.annotated.html import marked_file  # only this format needs Jinja

    return marked_file(articles)


_WRITERS: dict[str, Callable[[Iterable[Annotated]], Iterator[str]]] = {
    "bioc-xml": bioc_xml,
    "bioc-json": bioc_json,
    "pubtator": pubtator,
    "iob2": iob2,
    "html": _html,
}


ARTICLE_FORMATS = (*_WRITERS, "brat")


def write_annotated(articles: Iterable[Annotated], file: BinaryIO, format: str) -> None:
    """Stream `Names.articles()` as bioc-xml, bioc-json, pubtator, iob2 or html, to a file that is open for bytes."""
    if format not in _WRITERS:
        raise ProtdexError(f"There is no format {format!r} for one file of articles. Use {', '.join(_WRITERS)}.")
    file.writelines(map(encode, _WRITERS[format](articles)))
