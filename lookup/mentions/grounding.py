"""The genes that a name could mean, ranked by the models that `tag` decides with, alone or in a context."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.errors import ProtdexError
from protdex.indexer.inputs.strings import as_utf8
from protdex.indexer.native.ranges import equal_runs
from protdex.indexer.native.types import I64, U32
from protdex.indexer.text.batch import BATCH_BYTES, PART_BYTES, Batch
from protdex.lookup.corrections.meanings import CorrectedNames
from protdex.lookup.genes.organisms import ORGANISMS
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.linker import Verdicts, decide
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.queries import home_organisms, identified_by
from protdex.lookup.linking.spans import Spans, plain_spans
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.mentions.pipeline import Pipeline
from protdex.lookup.rows import Block, Coded
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.token_features import TokenFeatures

Ranked = list[tuple[int, float | None]]  # genes with their scores, the best first

_AT_ONCE = 4000  # names; more are hardly faster, and keep the other workers waiting
_LONGEST_NAME = 500  # characters
_NO_GENE = "", "", "", ()
# What is worth seeking among identifiers: one with its prefix, or an accession such as FBgn0003068 or Q9NZC7.
_MAY_IDENTIFY = re.compile(r":|^(?=\S{6,}$)(?:.*\d\d|\w\d\w{3}\d)")
_WORDED = re.compile(r"[^\W_]")


class Grounding(NamedTuple):
    """A gene or family that a query could mean. A query with none has one row, which has only the query."""

    query: str
    symbol: str
    name: str  # the gene's full name
    taxon: str
    identifiers: tuple[str, ...]
    score: float | None  # the probability that the query means this gene or an ortholog


def _ranked(verdicts: Verdicts, spans: I64) -> list[Ranked]:
    """The candidates of some spans. The one that the verdict chose is first, which a family can be in a close case."""
    options, ranked = verdicts.options, [Ranked() for _ in spans]
    span, option = equal_runs(options.names, verdicts.names[spans])
    span, option = (each[options.genes[option] >= 0] for each in (span, option))
    genes, scores = options.genes[option], verdicts.probabilities[option]
    order = np.lexsort((-options.features["prior"][option], -scores, genes != verdicts.genes[spans[span]]))
    for number, gene, score in zip(*(each[order].tolist() for each in (span, genes, scores.round(2))), strict=True):
        ranked[number].append((gene, score))
    return ranked


class _BareText(Article):
    """An article of a few words, which is spared the cost of filling in other fields and of seeking headings."""

    source, sections = "", ((0, "other"),)

    def __init__(self, utf8: bytes) -> None:
        object.__setattr__(self, "utf8", utf8)


class _Context(NamedTuple):
    """A tagged text, with the candidates of each name in it."""

    utf8: bytes
    spans: Spans
    candidates: dict[str, Ranked]
    genes: I64  # of each span
    hashes: U32  # of each span's name


def _read_context(utf8: bytes, organisms: Sequence[int]) -> _Context:
    """A name is judged at its first mention that is accepted, or else at the first that is not ruled out."""
    if len(utf8) > PART_BYTES:
        raise ProtdexError(f"The context is over {PART_BYTES:,} bytes. Give the passage that has the names.")
    judged = Pipeline(GeneTable.shipped(), organisms=organisms).read(Batch([Article(utf8, "")]))
    verdicts, spans = judged.verdicts, judged.verdicts.spans
    order = np.argsort(~verdicts.accepted, kind="stable")
    order = order[spans.ruled_out[order] < 0]
    strings, firsts = np.unique(spans.strings[order], return_index=True)
    names = (spans.texts[each] for each in strings.tolist())
    candidates = dict(zip(names, _ranked(verdicts, order[firsts]), strict=True))
    return _Context(utf8, spans, candidates, verdicts.genes, name_hashes(spans.texts)[spans.strings])


def _name_spans(names: Sequence[str], features: TokenFeatures) -> Spans:
    """A sure span for each name, which is the last paragraph of an article of its own."""
    tokens, count = features.tokens, len(names)
    starts = tokens.batch.article_bytes[1:] - [len(name.encode()) + 2 for name in names]
    firsts, ends = tokens.starts.searchsorted(starts.astype(np.uint32)), tokens.articles[1:]
    return plain_spans(firsts, ends, np.arange(count), np.ones(count), list(names))


def _with_copies(spans: Spans, copied: Spans, starts: I64) -> Spans:
    """Some spans with a copy of others at each of some tokens. Their own strings keep their numbers."""
    copy, span = np.indices((len(starts), len(copied.firsts))).reshape(2, -1)
    copied, shift = copied.only(span), starts[copy]
    strings = copied.strings + len(spans.texts)
    copied = copied._replace(firsts=copied.firsts + shift, ends=copied.ends + shift, strings=strings)
    joined = Spans._make([*map(np.append, spans[:-1], copied[:-1]), spans.texts + copied.texts])
    return joined.only(joined.firsts.argsort(kind="stable"))


class Grounder:
    """Ranks the candidates of names. No name's result depends on the others that it is given with."""

    def __init__(self, organisms: Sequence[int], context: str, corrections: CorrectedNames | None = None) -> None:
        self._organisms, self._corrections = organisms, corrections
        self._context = _read_context(as_utf8(context), organisms) if context.strip() else None

    def tasks(self, queries: Iterable[str]) -> Iterator[list[str]]:
        """Queries in runs that each fill about a batch."""
        rest, size = iter(queries), len(self._context.utf8) if self._context else 1
        return iter(lambda: list(islice(rest, min(_AT_ONCE, BATCH_BYTES // size))), [])

    def _articles(self, names: Sequence[str]) -> list[Article]:
        """Each name after the context. With none, it is after the name of the organism that its spelling points to."""
        if self._context:
            return [Article(b"%b\n\n%b" % (self._context.utf8, name.encode()), "") for name in names]
        homes = home_organisms(names, KnownNames.shipped(), self._organisms).tolist()
        texts = (
            name if home < 0 else f"{ORGANISMS[home].name}\n\n{name}" for name, home in zip(names, homes, strict=True)
        )
        return [_BareText(text.encode()) for text in texts]

    def _judged(self, names: Sequence[str]) -> list[Ranked]:
        """The candidates of names that are taken for proteins on the caller's word."""
        features = TokenFeatures(Batch(self._articles(names)), Background.shipped())
        spans, known, model = _name_spans(names, features), KnownNames.shipped(), LinkingModel.shipped()
        if self._context:
            spans = _with_copies(spans, self._context.spans, features.tokens.articles[:-1])
        verdicts = decide(features, spans, known, model, self._organisms, nested=True, trust_tagger=True)
        return _ranked(verdicts, np.flatnonzero(verdicts.spans.strings < len(names)))

    def _candidates(self, names: Iterable[str]) -> dict[str, Ranked]:
        """The candidates of some distinct names or identifiers."""
        in_context, found, others = self._context.candidates if self._context else {}, dict[str, Ranked](), []
        for name in names:
            if in_context.get(name):
                found[name] = in_context[name]
            elif _MAY_IDENTIFY.search(name) and (genes := identified_by(name, GeneTable.shipped())):
                found[name] = [(gene, round(1 / len(genes), 2)) for gene in genes]
            elif name not in in_context and len(name) <= _LONGEST_NAME and _WORDED.search(name):
                others.append(name)
        return found | dict(zip(others, self._judged(others) if others else (), strict=True))

    def _corrected(self, names: Sequence[str], corrections: CorrectedNames) -> dict[str, Ranked]:
        """The one candidate, or none, of each name that is corrected in all articles."""
        organisms = self._organisms
        if self._context:
            genes = self._context.genes[~np.isin(self._context.hashes, corrections.hashes)]
            organisms = [*corrections.organisms(genes * 0, genes, np.ones(len(genes)), 1).tolist(), *organisms]
        return {
            name: [(corrections.gene(number, organisms), 1.0)] if corrections.links[number] else []
            for name, number in zip(names, corrections.everywhere(names).tolist(), strict=True)
            if number >= 0
        }

    def block(self, queries: Sequence[str]) -> Block:
        """The candidates of each query in turn, as `Grounding` rows. This is a job for workers."""
        names = [" ".join(as_utf8(query).decode().split()) for query in queries]
        found = self._candidates(dict.fromkeys(names))
        if self._corrections:
            found |= self._corrected(list(dict.fromkeys(names)), self._corrections)
        ranked = [found.get(name) or [(-1, None)] for name in names]
        genes, codes = np.unique([gene for each in ranked for gene, _ in each], return_inverse=True)
        table = GeneTable.shipped()
        summaries = [_NO_GENE if gene < 0 else table.summary(gene) for gene in genes.tolist()]
        return [
            Coded(queries, np.repeat(np.arange(len(names)), list(map(len, ranked)))),
            *(Coded(values, codes) for values in zip(*summaries, strict=True)),
            [score for each in ranked for _, score in each],
        ]
