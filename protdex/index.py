"""The Python API for an index."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from protdex.indexer.pool import Workers
from protdex.indexer.snapshot import Commit, Info, Snapshot, open_latest
from protdex.lookup import search
from protdex.lookup.search import Hit, SentenceHit

if TYPE_CHECKING:
    from protdex.indexer.updates import Added

DEFAULT_FOLDER = "indexes/default"


class Index:
    """The index in a folder, which `add` creates. Each call sees the last commit, whichever process made it."""

    def __init__(self, folder: str | os.PathLike[str] = DEFAULT_FOLDER) -> None:
        self.folder = Path(folder).absolute()
        self._commit: Commit | None = None

    def snapshot(self) -> Snapshot:
        """The last commit. For protdex's own use."""
        commit = self._commit
        if commit is None or not commit.is_latest():
            commit = self._commit = open_latest(self.folder, commit.snapshot.segments if commit else ())
        return commit.snapshot

    def add(self, *paths: str | os.PathLike[str], encoding: str = "utf-8", workers: Workers | None = None) -> "Added":
        """Add new files, replace changed ones and skip the rest. The result lists the inputs that were unreadable."""
        from protdex.indexer import updates

        return updates.add(self.folder, paths, encoding, workers or Workers())

    def remove(self, *articles: str | os.PathLike[str]) -> int:
        """Remove articles by identifier, file or folder, and return how many. If one is unknown, none is removed."""
        from protdex.indexer import updates

        return updates.remove(self.folder, articles)

    def merge(self, *others: str | os.PathLike[str]) -> int:
        """Copy in the articles of other indexes, and return how many are new."""
        from protdex.indexer import updates

        return updates.merge(self.folder, map(Path, others))

    def info(self, *, check: bool = False) -> Info:
        """The index's size. With `check`, every file is read against its checksum first."""
        snapshot = open_latest(self.folder).snapshot
        for segment in snapshot.segments if check else ():
            segment.verify()
        return snapshot.info()

    def search(self, name: str, *, strict: bool = False) -> list[Hit]:
        """Every article that mentions a name, most mentions first."""
        snapshot = self.snapshot()
        return search.hits(snapshot, name, *search.strict_ranking(snapshot, name))

    def search_sentences(self, name: str, *, strict: bool = False) -> Iterator[SentenceHit]:
        """Every sentence that mentions a name, with the articles in the order of `search`."""
        snapshot = self.snapshot()
        return chain.from_iterable(search.sentence_hits(snapshot, name, search.strict_ranking(snapshot, name)[0]))

    def search_excerpts(
        self, name: str, *, strict: bool = False, every: bool = False
    ) -> Iterator[tuple[Hit, list[SentenceHit]]]:
        """Each hit of `search` with its first sentence, or with every one."""
        snapshot = self.snapshot()
        numbers, mentions = search.strict_ranking(snapshot, name)
        sentences = search.sentence_hits(snapshot, name, numbers, first_only=not every)
        return zip(search.hits(snapshot, name, numbers, mentions), sentences, strict=True)
