"""Laying a user's corrections over the mentions in a batch."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import leftmost_longest, overlap, pack_pairs, pick_rows, range_of
from protdex.indexer.native.types import I64, U8
from protdex.indexer.text.batch import Batch
from protdex.lookup.corrections.meanings import ArticleIds, CorrectedNames
from protdex.lookup.linking.name_filter import name_filter, possible_names
from protdex.lookup.linking.spans import byte_bounds
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.role_features import Proteins, proteins_of
from protdex.lookup.mentions.roles import RoleModel, Roles
from protdex.lookup.mentions.table import Found
from protdex.lookup.rows import Coded
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.token_features import TokenFeatures


class Missed(NamedTuple):
    """Mentions that only a correction knows of: the bytes from starts[i] to ends[i] are texts[codes[i]]."""

    starts: I64
    ends: I64
    codes: I64
    genes: I64
    texts: list[str]


@lru_cache(4)
def _filter(names: CorrectedNames) -> U8:
    return name_filter([each.name for each, links in zip(names.rows, names.links, strict=False) if links])


def _spelled(batch: Batch, names: CorrectedNames, organisms: I64) -> Missed:
    """Every place where a batch spells a name that is corrected to a gene there."""
    bounds = [np.empty((2, 0), np.int64)]
    for part, offset in batch.parts() if names.links.any() else ():
        features = TokenFeatures(part, Background.shipped())
        bounds.append(np.array(byte_bounds(features, *possible_names(features, _filter(names)))) + offset)
    (starts, ends), texts = np.concatenate(bounds, axis=1), dict[str, int]()
    written = (" ".join(batch.words.utf8[start:end].decode().split()) for start, end in zip(starts, ends, strict=True))
    codes = np.array([texts.setdefault(each, len(texts)) for each in written], np.int64)
    articles, listed = range_of(batch.article_bytes, starts), list(texts)
    numbers = names.applying(name_hashes(listed)[codes], codes, listed.__getitem__, articles, ArticleIds.of(batch))
    kept = names.links[numbers]
    return Missed(starts[kept], ends[kept], codes[kept], names.genes(numbers[kept], organisms[articles[kept]]), listed)


def missed_in(
    batch: Batch, names: CorrectedNames, organisms: I64, starts: I64, ends: I64
) -> tuple[Missed, NDArray[np.bool_]]:
    """What corrections add to the mentions between some bytes, and whether each of those stays.

    A corrected name takes the place of the shorter ones inside it, and is not found inside a longer one.
    """
    spelled, order = _spelled(batch, names, organisms), starts.argsort(kind="stable")
    reach = np.append(0, np.maximum.accumulate(ends[order]))
    spelled = pick_rows(spelled, reach[starts[order].searchsorted(spelled.starts, "right")] < spelled.ends)
    apart = leftmost_longest(list(zip(spelled.starts.tolist(), spelled.ends.tolist(), strict=True)))
    missed = pick_rows(spelled, np.array(apart, np.int64))
    return missed, ~overlap(starts, ends, missed.starts, missed.ends)


def roles_of(missed: Missed, batch: Batch, names: CorrectedNames, others: Proteins) -> Roles:
    """The roles of missed mentions, among the other proteins of their articles."""
    hashes = name_hashes(missed.texts)[missed.codes]
    own = proteins_of(names.table, missed.starts, missed.ends, missed.genes, hashes)
    proteins = Proteins._make(map(np.append, list[Any](own), list[Any](others)))
    order = proteins.starts.argsort(kind="stable")
    return pick_rows(RoleModel.shipped().judge(batch, pick_rows(proteins, order)), order.argsort()[: len(hashes)])


def _with_missed(found: Found, missed: Missed, roles: I64) -> Found:
    count, names = len(missed.starts), {name: number for number, name in enumerate(found.names)}
    codes = np.array([names.setdefault(each, len(names)) for each in missed.texts], np.int64)[missed.codes]
    added: tuple[Any, ...] = missed.starts, missed.ends, codes, None, missed.genes, None, np.ones(count)
    columns = zip(found, (*added, np.full(count, Reason.CORRECTED.number), roles), strict=True)
    both = Found._make(
        np.append(old, new).astype(old.dtype) if isinstance(old, np.ndarray) else old for old, new in columns
    )
    if found.kinds:
        kind = found.kinds.values.index("protein") if "protein" in found.kinds.values else 0
        both = both._replace(kinds=Coded(found.kinds.values, np.append(found.kinds.codes, np.full(count, kind))))
    return both._replace(names=list(names)).only(both.starts.argsort(kind="stable"))


def corrected(batch: Batch, found: Found, names: CorrectedNames) -> Found:
    """Some mentions with the corrected names dropped, linked again or added. Without genes, they are only dropped."""
    used = Coded(found.names, found.codes).compact()
    found = found._replace(codes=used.codes.astype(np.uint32), names=used.values)
    articles, hashes = range_of(batch.article_bytes, found.starts), name_hashes(found.names)[found.codes]
    numbers = names.applying(hashes, used.codes, used.values.__getitem__, articles, ArticleIds.of(batch))
    kept, changed = ~names.drops[numbers], numbers >= 0
    if found.genes is None:
        return found.only(kept)
    organisms = names.organisms(articles, found.genes, ~changed, len(batch.articles))
    found.genes[changed] = names.genes(numbers[changed], organisms[articles[changed]])
    if found.reasons is not None and found.confidence is not None:
        found.reasons[changed], found.confidence[changed] = Reason.CORRECTED.number, 1
    proteins = pick_rows(proteins_of(names.table, found.starts, found.ends, found.genes, hashes), kept)
    missed, stays = missed_in(batch, names, organisms, proteins.starts, proteins.stops)
    found, roles = found.only(kept).only(stays), np.empty(0, np.int64)
    if found.roles is not None and len(missed.starts):
        roles = roles_of(missed, batch, names, pick_rows(proteins, stays)).roles
    return _with_one_role_each(_with_missed(found, missed, roles), batch, names)


class CorrectedLookup(Recogniser):
    """A look-up by the strict rule, with corrections on top."""

    def __init__(self, lookup: Recogniser, names: CorrectedNames) -> None:
        self.table, self._lookup, self._names = lookup.table, lookup, names

    def find(self, batch: Batch) -> Found:
        return corrected(batch, self._lookup.find(batch), self._names)


def _with_one_role_each(found: Found, batch: Batch, names: CorrectedNames) -> Found:
    """A gene that has gained a name has the more prominent of the two roles, as it does in a search."""
    if found.roles is not None and found.genes is not None:
        linked = found.genes >= 0
        articles, groups = range_of(batch.article_bytes, found.starts[linked]), names.table.groups[found.genes[linked]]
        _, proteins = np.unique(pack_pairs(articles, groups), return_inverse=True)
        roles = np.full(len(proteins), np.iinfo(np.int8).max)
        np.minimum.at(roles, proteins, found.roles[linked])
        found.roles[linked] = roles[proteins]
    return found
