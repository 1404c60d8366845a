"""The corrections that an index keeps. Their file is a log, so undoing one brings back what it overruled."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from protdex.indexer.atomic_files import sync, whole_file
from protdex.indexer.errors import ProtdexError
from protdex.indexer.segments.origin import identifier_key
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.toc import NAME, Storage
from protdex.lookup.corrections.files import CorrectionsFile
from protdex.lookup.corrections.meanings import ArticleIds, CorrectedNames, plain_article
from protdex.lookup.corrections.table import Correction, Corrections
from protdex.lookup.genes.gene import Gene
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.output.delimited import write
from protdex.lookup.rows import Rows
from protdex.lookup.stored.index_mentions import IndexMentions


@contextmanager
def _editing(path: Path) -> Iterator[CorrectionsFile]:
    """The file, which is saved at the end. Whatever else a user has typed in it stays."""
    lock = Storage(str(path.parent)).lock(f"{NAME}_CORRECTIONSLOCK")
    lock.acquire(blocking=True)
    try:
        file = CorrectionsFile.read(path) if path.exists() else CorrectionsFile(str(path), [list(Correction._fields)])
        yield file
        width = max(map(len, file.rows))
        first, *rows = ((*row, *[""] * (width - len(row))) for row in file.rows)
        with whole_file(path) as saved:
            write(Rows.of(tuple, rows, first), saved)
        sync(path)
    finally:
        lock.release()


def article_named(snapshot: Snapshot, article: str) -> str:
    """An article's identifier as corrections have it, or an error unless it is that of just one article."""
    ids = snapshot.texts("id")
    name = article if (ids == article).any() else plain_article(article.strip())
    identified = (snapshot.keys()[:, :-1] == (identifier_key(name) or 1)).any(axis=1)
    if not (identified | (ids == name))[snapshot.present()].any():
        raise ProtdexError(f"The index has no article {article!r}. Give its id as a search shows it, or its DOI.")
    if len(namesakes := np.flatnonzero((ids == name) & snapshot.shown & ~identified)) > 1:
        sources = ", ".join(snapshot.texts("source")[namesakes[:3]])
        raise ProtdexError(
            f"{len(namesakes)} articles are called {name} ({sources}). Rename a file and index it again."
        )
    return name


def append(path: Path, correction: Correction) -> None:
    """Keep one more correction."""
    with _editing(path) as file:
        file.insert(len(file.rows), correction)


def adopt(path: Path, others: Corrections) -> None:
    """Keep the corrections of another index too, where they overrule none that is here."""
    with _editing(path) as file:
        held, top = {each.subject for each in file.corrections().values()}, file.rows.index(file.header) + 1
        for correction in reversed([each for each in others if each.subject not in held]):
            file.insert(top, correction)


def undo(path: Path, name: str | None, article: str) -> Correction:
    """Take back the last correction, or the last of a name everywhere or in an article."""
    with _editing(path) as file:
        rows = file.corrections()
        if name is not None:
            wanted = {Correction(name, "", each).subject for each in (article, plain_article(article))}
            rows = {position: each for position, each in rows.items() if each.subject in wanted}
        if not rows:
            which = "" if name is None else f" of {name} " + (f"in {article}" if article else "for all articles")
            raise ProtdexError(f"There is no correction{which} to undo. `protdex correct --list` shows what there is.")
        del file.rows[max(rows)]
    return rows[max(rows)]


def effect_of(correction: Correction, names: CorrectedNames, mentions: IndexMentions) -> tuple[Gene | None, int]:
    """A correction's gene, and the number of articles that have a row which it decides."""
    number, snapshot = names.rows.index(correction), mentions.snapshot
    rows = mentions.named(names.hashes[[number]])
    rows = rows.only(np.isin(mentions.column("reasons", rows), [Reason.CORRECTED.number, Reason.DROPPED.number]))
    hashes = names.hashes[np.full(len(rows.rows), number)]
    numbers = names.applying(hashes, mentions.form_codes(rows), mentions.form, rows.articles, ArticleIds.of(snapshot))
    gene = names.table.gene(names.gene(number)) if names.links[number] else None
    return gene, len(np.unique(rows.articles[numbers == number]))
