"""The Python API for an index."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, Unpack

from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Commit, Info, Snapshot, open_latest
from protdex.indexer.toc import latest_generation
from protdex.lookup.search.hits import Hit, strict_hits

if TYPE_CHECKING:
    from protdex.indexer.article import Article
    from protdex.indexer.store.identity import Hidden
    from protdex.indexer.store.updates import Added
    from protdex.lookup.corrections.table import Correction, Corrections, GivenCorrections
    from protdex.lookup.genes.dictionary import Dictionary
    from protdex.lookup.genes.gene import Gene
    from protdex.lookup.genes.gene_lists import GeneList
    from protdex.lookup.reports.report import Report
    from protdex.lookup.search.filters import SearchOptions
    from protdex.lookup.search.search import Search
    from protdex.lookup.stored.index_mentions import IndexMentions

Outcome = TypeVar("Outcome")

DEFAULT_FOLDER = "indexes/default"
_STRICT_ALONE = {"strict": True}


class Index:
    """The index in a folder, which `add` creates. Each call sees the last commit, whichever process made it."""

    def __init__(self, folder: str | os.PathLike[str] = DEFAULT_FOLDER) -> None:
        self.folder = Path(folder).absolute()
        self._commit: Commit | None = None
        self._corrections_file = self.folder / "corrections.tsv"
        self._held_corrections: tuple[object, Corrections] | None = None  # with the state of the file

    def snapshot(self) -> Snapshot:
        """The last commit. For protdex's own use."""
        commit = self._commit
        if commit is None or not commit.is_latest():
            commit = self._commit = open_latest(self.folder, commit.snapshot.segments if commit else ())
        return commit.snapshot

    def _changed(self, outcome: Outcome, tag: bool, workers: Workers | None = None) -> Outcome:
        """Pass on the outcome of a change, after letting go of needless segments and perhaps tagging the new ones."""
        from protdex.indexer.store.writer import sweep_unmapped

        if self._commit is not None and not self._commit.is_latest():
            self.snapshot()
        sweep_unmapped(self.folder)
        if tag and latest_generation(self.folder) >= 0:
            self.prepare(workers=workers)
        return outcome

    def _is_tagged(self) -> bool:
        from protdex.lookup.stored.store import is_tagged

        return latest_generation(self.folder) >= 0 and is_tagged(self.snapshot())

    def add(
        self,
        *paths: str | os.PathLike[str],
        encoding: str | None = None,
        tag: bool = True,
        workers: Workers | None = None,
        on_hidden: "Callable[[Hidden], None] | None" = None,
    ) -> "Added":
        """Add new files, replace changed ones and skip the rest. The result lists the inputs that were unreadable.

        Once the articles are committed, their proteins are found. Without `tag`, that waits for the first search
        that needs them. `on_hidden` hears of each copy that the run hides.
        """
        from protdex.indexer.store import updates

        return self._changed(updates.add(self.folder, paths, encoding, workers or Workers(), on_hidden), tag, workers)

    def remove(self, *articles: str | os.PathLike[str]) -> int:
        """Remove articles by identifier, file or folder, and return how many. If one is unknown, none is removed."""
        from protdex.indexer.store.removing import remove

        tag = self._is_tagged()
        return self._changed(remove(self.folder, articles), tag)

    def merge(self, *others: str | os.PathLike[str], on_hidden: "Callable[[Hidden], None] | None" = None) -> int:
        """Copy in the articles and the corrections of other indexes, and return how many articles are new."""
        from protdex.corrections import adopt
        from protdex.indexer.store.merging import merge

        tag = any(each._is_tagged() for each in (self, *map(Index, others)))
        theirs = [Index(each).corrections() for each in others]
        added = merge(self.folder, map(Path, others), on_hidden)
        for corrections in filter(None, theirs):
            adopt(self._corrections_file, corrections)
        return self._changed(added, tag)

    def info(self, *, check: bool = False) -> Info:
        """The index's size. With `check`, every file is read against its checksum first."""
        snapshot = open_latest(self.folder).snapshot
        for segment in snapshot.segments if check else ():
            segment.verify()
        return snapshot.info()

    def hidden(self) -> list["Hidden"]:
        """The inputs that give no results, each with the reason."""
        from protdex.indexer.store.identity import are_hidden, explain

        snapshot = self.snapshot()
        return list(explain(snapshot, are_hidden(snapshot)))

    def search(self, name: str, **options: Unpack["SearchOptions"]) -> list[Hit]:
        """Every article that mentions a protein, most mentions first. `strict=True` is the strict rule alone."""
        if options == _STRICT_ALONE:
            return strict_hits(self.snapshot(), name)
        from protdex.lookup.search.by_symbol import symbol_hits

        hits = None if options or self._own_corrections() else symbol_hits(self.snapshot(), name)
        return self.ask(name, **options).hits() if hits is None else hits

    def ask(self, name: str, **options: Unpack["SearchOptions"]) -> "Search":
        """The same search with its sentences, its forms, the gene that it was taken for and more."""
        return next(self.ask_all([name], **options))

    def ask_all(self, names: Iterable[str], **options: Unpack["SearchOptions"]) -> Iterator["Search"]:
        """The search for each of some names, all on one commit. This is many times as fast as asking for each."""
        from protdex.lookup.search.search import query_batches, searches_of

        names = [names] if isinstance(names, str) else names
        return chain.from_iterable(map(searches_of, query_batches(self.snapshot(), names, self._corrected(options))))

    def report(
        self, genes: "str | os.PathLike[str] | Iterable[str] | GeneList", **options: Unpack["SearchOptions"]
    ) -> "Report":
        """What the index has on each row of a gene list. Give its file, its names, or what `read_genes` gives."""
        from protdex.lookup.genes.gene_lists import GeneList, read_genes
        from protdex.lookup.reports.report import Report

        if not isinstance(genes, GeneList):
            genes = read_genes(genes) if isinstance(genes, str | os.PathLike) else GeneList.of(None, genes)
        options["sort"] = options.get("sort") or "relevance"
        return Report(self.snapshot(), genes, self._corrected(options))

    def _corrected(self, options: "SearchOptions") -> "SearchOptions":
        """The options with the index's corrections under any that they have."""
        return options | {"corrections": self.corrections(options.get("corrections"), options.get("dictionary"))}

    def articles(self, article: str, source: str | None = None) -> list["Article"]:
        """The articles that have an id, as rows show it. Files of one name can share theirs, and `source` picks one."""
        snapshot = self.snapshot()
        named = snapshot.shown & (snapshot.texts("id") == article)
        return list(
            snapshot.articles((named if source is None else named & (snapshot.texts("source") == source)).nonzero()[0])
        )

    def _mentions(
        self, dictionary: "Dictionary | None", given: "GivenCorrections", workers: Workers
    ) -> "IndexMentions":
        from protdex.lookup.genes.dictionary import gene_table
        from protdex.lookup.stored.opening import index_mentions

        return index_mentions(self.snapshot(), gene_table(dictionary), self.corrections(given, dictionary), workers)

    def prepare(
        self,
        *,
        dictionary: "Dictionary | None" = None,
        corrections: "GivenCorrections" = None,
        workers: Workers | None = None,
    ) -> None:
        """Find the proteins of any articles that lack them, as the first protein search otherwise would."""
        from protdex.lookup.stored.form_index import form_indexes

        form_indexes(self.snapshot(), workers := workers or Workers())
        self._mentions(dictionary, corrections, workers)

    def complete(
        self,
        start: str,
        most: int = 10,
        *,
        dictionary: "Dictionary | None" = None,
        corrections: "GivenCorrections" = None,
        workers: Workers | None = None,
    ) -> list[str]:
        """The protein names in the index that start so, most mentioned first."""
        from protdex.lookup.search.suggestions import completions

        return completions(self._mentions(dictionary, corrections, workers or Workers()), start, most)

    def corrections(self, more: "GivenCorrections" = None, dictionary: "Dictionary | None" = None) -> "Corrections":
        """The index's corrections, the oldest first, and perhaps some more, whose genes may be a dictionary's."""
        from protdex.lookup.corrections.meanings import checked

        return self._own_corrections() + checked(more, dictionary)

    def _own_corrections(self) -> "Corrections":
        from protdex.lookup.corrections.meanings import as_corrections

        try:
            status = self._corrections_file.stat()
        except (FileNotFoundError, NotADirectoryError):
            return as_corrections(None)
        stamp, held = (status.st_ino, status.st_mtime_ns, status.st_size), self._held_corrections
        if held is None or held[0] != stamp:
            held = self._held_corrections = stamp, as_corrections(self._corrections_file)
        return held[1]

    def frozen(self, corrections: "Corrections") -> "FrozenIndex":
        """The index as it is now, with some more corrections. For protdex's own use."""
        return FrozenIndex(self.folder, (self.snapshot(), self._own_corrections() + corrections))

    def correct(
        self, name: str, means: str, article: str = "", *, dictionary: "Dictionary | None" = None
    ) -> "Correction":
        """Keep that a name means a gene, by its symbol or identifier, or "none", everywhere or in one article."""
        from protdex.corrections import append, article_named
        from protdex.lookup.corrections.meanings import checked
        from protdex.lookup.corrections.table import Corrections

        snapshot = self.snapshot()
        (correction,) = checked(Corrections([(name, means, article and article_named(snapshot, article))]), dictionary)
        append(self._corrections_file, correction)
        return correction

    def undo_correction(self, name: str | None = None, article: str = "") -> "Correction":
        """Take back the last correction, or the last of a name everywhere or in an article, and return it."""
        from protdex.corrections import undo

        self.snapshot()  # says if there is no index
        return undo(self._corrections_file, name, article)

    def effect_of(
        self, correction: "Correction", *, dictionary: "Dictionary | None" = None, workers: Workers | None = None
    ) -> tuple["Gene | None", int]:
        """The gene that one of the index's corrections gives, and in how many articles it decides what a name is."""
        from protdex.corrections import effect_of
        from protdex.lookup.corrections.meanings import CorrectedNames
        from protdex.lookup.genes.dictionary import gene_table

        names = CorrectedNames(self.corrections(), gene_table(dictionary))
        return effect_of(correction, names, self._mentions(dictionary, None, workers or Workers()))


class FrozenIndex(Index):
    """One commit of an index and one set of corrections, which later changes do not reach."""

    def __init__(self, folder: Path, state: tuple[Snapshot, "Corrections"]) -> None:
        super().__init__(folder)
        self.state = state

    def snapshot(self) -> Snapshot:
        return self.state[0]

    def _own_corrections(self) -> "Corrections":
        return self.state[1]
