"""What a worker does for an index: articles in, staged segments out."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from protdex.indexer.article import Article
from protdex.indexer.errors import Problem
from protdex.indexer.files.sources import ArticleSource
from protdex.indexer.inputs.tasks import Item, read_task
from protdex.indexer.segments.segment import Origin, SegmentBuilder
from protdex.indexer.text.batch import batches


def build_segments(articles: Iterable[tuple[Article, Origin]], staging: Path) -> list[Path]:
    """Write articles into as few segments as hold them."""
    origins: deque[Origin] = deque()

    def without_origins() -> Iterator[Article]:
        for article, origin in articles:
            origins.append(origin)
            yield article

    builder, written = SegmentBuilder(), []
    for batch in batches(without_origins()):
        if not builder.has_room(batch):
            written.append(builder.write(staging))
            builder = SegmentBuilder()
        builder.add(batch, [origins.popleft() for _ in batch.articles])
    return [*written, builder.write(staging)] if len(builder) else written


class Built(NamedTuple):
    """The staged segments and the problems that one task gave."""

    segments: list[Path]
    problems: list[Problem]
    ended: set[str]  # files whose last source was in the task
    faulty: set[str]  # files with a problem


@dataclass(frozen=True)
class Build:
    """The job of reading sources into segments."""

    staging: Path
    encoding: str
    began_ns: int

    def __call__(self, task: list[Item]) -> Built:
        built = Built([], [], {each.file.path for each in task if isinstance(each, ArticleSource) and each.last}, set())

        def articles() -> Iterator[tuple[Article, Origin]]:
            for source, item in read_task(task, self.encoding):
                if isinstance(item, Problem):
                    built.problems.append(item)
                    built.faulty.update([source.file.path] if source else [])
                elif source:
                    yield item, Origin(*source.file[:3], self.began_ns)

        return built._replace(segments=build_segments(articles(), self.staging))
