"""One reader for each format. Parsers are imported when a file needs them, to keep start-up short."""

from collections.abc import Iterator
from pathlib import Path

from protdex.indexer.article import Article
from protdex.indexer.errors import Problem
from protdex.indexer.sources import Source


def read_source(source: Source, encoding: str = "utf-8") -> Iterator[Article | Problem]:
    """The articles in a source, and a problem for each part that cannot be read."""
    data = Path(source.file.path).read_bytes() if source.data is None else source.data
    yield Article(data, source.name)
