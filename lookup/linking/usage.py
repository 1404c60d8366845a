"""What is known of names and genes before an article is read: how a corpus and gold data use them."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import equal_runs, look_up_rows, spread
from protdex.indexer.native.types import I64, U8, U32
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.genes.organisms import MODEL_ORGANISMS
from protdex.lookup.spelling.keys import skeleton_of
from protdex.lookup.trees import Features

# Of a spelling over the corpus's articles: their number, on a log scale, and then means from 0 to 1.
SPELLING_FACTS = (
    "corpus articles",
    "corpus tagged",
    "corpus context",
    "corpus repeated",
    "corpus defined",
    "corpus defined as no protein",
    "corpus mammal",
)
SELDOM_TAGGED = 12  # `corpus tagged` for a mean confidence of about a third
# Counts of articles in which a name means a gene: by gold labels, by a definition, and by another name of the gene.
MEANING_FACTS = ("gold", "defined", "supported")
GROUP_BITS = 20
WORD_BITS = 16
WORD_STEP = 1 / 16  # of a stored weight of a word


def text_hashes(texts: Iterable[str]) -> U32:
    """The checksum of each text."""
    return np.fromiter(map(zlib.crc32, [text.encode("utf-8", "replace") for text in texts]), np.uint32)


def spelling_hashes(names: Iterable[str]) -> U32:
    """A hash of each name's letters and digits in their case."""
    return text_hashes(map(skeleton_of, names))


@lru_cache(1 << 16)
def _name_hash(name: str) -> int:
    return zlib.crc32(gene_key(name).encode("utf-8", "replace"))


def name_hashes(names: Iterable[str]) -> U32:
    """A hash that all spellings of each name share."""
    return np.fromiter(map(_name_hash, names), np.uint32)


@dataclass(frozen=True)
class Usage:
    """Tables with rising keys, and the weights of two linear models. Genes are groups of the shipped table."""

    context_weights: NDArray[np.int8]  # for `context_scores`
    word_weights: NDArray[np.int8]  # how much each hashed word of an article points to each model organism
    spellings: U32
    spelling_facts: U8
    meanings: I64  # a name's hash above `GROUP_BITS` of a gene, or of 0 for all its meanings together
    meaning_facts: U8
    genes: U32
    gene_articles: U8  # in the corpus, on a log scale
    pairs: U32  # a gene, for each gene that it is often cited with
    partners: U32
    strengths: U8
    stem_genes: U32  # a gene, for each stem of a word in its names
    stems: U32
    stem_weights: U8  # the fewer articles have the stem, the higher

    @classmethod
    def read(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The usage whose `arrays` these are."""
        widths = {
            "context_weights": 2,
            "word_weights": len(MODEL_ORGANISMS),
            "spelling_facts": len(SPELLING_FACTS),
            "meaning_facts": len(MEANING_FACTS),
        }
        return cls(
            **{name: each.reshape(-1, widths[name]) if name in widths else each for name, each in arrays.items()}
        )

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays to store, by name."""
        return {prefix + each.name: getattr(self, each.name) for each in fields(self)}

    def of_spellings(self, hashes: U32) -> Features:
        """The `SPELLING_FACTS` of some spellings."""
        return dict(zip(SPELLING_FACTS, look_up_rows(self.spellings, self.spelling_facts, hashes).T, strict=True))

    def of_meanings(self, hashes: U32, groups: I64) -> Features:
        """How often each name is known to mean a gene, and what share that is of its known meanings."""
        keys = hashes.astype(np.int64) << GROUP_BITS
        counts, totals = (look_up_rows(self.meanings, self.meaning_facts, keys | each).T for each in (groups + 1, 0))
        features: Features = {}
        for fact, count, total in zip(MEANING_FACTS, counts * (groups >= 0), totals, strict=True):
            features |= {
                f"{fact} count": count,
                f"{fact} share": count / (total + 0.5),
                f"{fact} otherwise": total - count,
            }
        return features

    def learnt_meanings(self, hashes: U32) -> tuple[I64, I64]:
        """Each pair of the number of a name and a gene that gold data, or several definitions, give it."""
        keys = hashes.astype(np.int64) << GROUP_BITS
        names, rows = spread(
            self.meanings.searchsorted(keys, "right"), self.meanings.searchsorted(keys + (1 << GROUP_BITS))
        )
        known = (self.meaning_facts[rows, 0] > 0) | (self.meaning_facts[rows, 1] > 1)
        return names[known], (self.meanings[rows[known]] & (1 << GROUP_BITS) - 1) - 1

    def cited_with(self, groups: I64) -> tuple[I64, I64, U8]:
        """Each pair of the number of one of some genes and a gene that is often cited with it, and how often."""
        which, rows = equal_runs(self.pairs, groups.astype(np.uint32))
        return which, self.partners[rows].astype(np.int64), self.strengths[rows]

    def stems_of(self, groups: I64) -> tuple[I64, U32, U8]:
        """Each pair of the number of one of some genes and a stem in its names, with the stem's weight."""
        which, rows = equal_runs(self.stem_genes, groups.astype(np.uint32))
        return which, self.stems[rows], self.stem_weights[rows]
