"""One reader for each format. Parsers are imported when a file needs them, to keep start-up short."""

from collections.abc import Iterator

from protdex.indexer.article import Article
from protdex.indexer.errors import Problem, UnreadableError
from protdex.indexer.formats import detect
from protdex.indexer.readers.plain import read_text, to_utf8
from protdex.indexer.sources import Source, cannot_open


def read_source(source: Source, encoding: str = "utf-8") -> Iterator[Article | Problem]:
    """The articles in a source, and a problem for each part that cannot be read."""
    try:
        data = source.data
        if data is None:
            with open(source.file.path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as the read)
                data = file.readall()
        if detect(data, source.name) == "xml":
            from protdex.indexer.readers.jats import read_jats
            from protdex.indexer.readers.xmltree import parse_xml

            yield read_jats(parse_xml(data), source.name)
        else:
            yield read_text(to_utf8(data, encoding), source.name)
    except OSError as error:
        yield cannot_open(source.file.path, error)
    except UnreadableError as error:
        yield Problem(source.name, str(error))
