"""Sources in tasks for workers, and a task's articles."""

import os
from collections.abc import Iterable, Iterator

from protdex.indexer.article import Article
from protdex.indexer.errors import Problem
from protdex.indexer.files.formats import printable
from protdex.indexer.files.sources import ArticleSource
from protdex.indexer.markup import spacing  # noqa: F401 (its kernels must be loaded before workers start)
from protdex.indexer.pool import advance
from protdex.indexer.readers.dispatch import read_source

# A source that carries its bytes counts double: the parent holds them, and then a copy for the worker.
_HELD_WEIGHT = 2


Item = ArticleSource | Problem | Article


def no_articles(paths: Iterable[str | os.PathLike[str]]) -> Problem:
    """The problem with folders that hold nothing to read."""
    names = ", ".join(printable(os.fspath(path)) for path in paths)
    return Problem(names, "no file here is of a kind that protdex reads; check the path, or name the files one by one")


def in_tasks(sources: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Sources gathered into tasks of about `size` bytes each."""
    task: list[Item] = []
    weight = 0
    for source in sources:
        task.append(source)
        if isinstance(source, ArticleSource):
            weight += source.size * (1 if source.data is None else _HELD_WEIGHT)
        elif isinstance(source, Article):
            weight += len(source.utf8)
        if weight >= size:
            yield task
            task, weight = [], 0
    if task:
        yield task


def read_task(task: Iterable[Item], encoding: str) -> Iterator[tuple[ArticleSource | None, Article | Problem]]:
    """Each article or problem, after the source that it is from."""
    for source in task:
        if not isinstance(source, ArticleSource):
            yield None, source
        else:
            yield from ((source, item) for item in read_source(source, encoding))
            advance(source.size)
