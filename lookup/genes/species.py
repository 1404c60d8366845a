"""Which organisms an article is about, from how often it names them."""

from functools import cache

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64, U32
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.trie import Matches

# Each with its NCBI taxon and the words that point to it. An article's species are bits in this order.
SPECIES = {
    "human": (
        "9606",
        "human|Human|humans|patient|patients|sapiens|women|Women|men|children|HeLa|HEK293|HEK293T|293T|MCF-7|MCF7|A549|HepG2|Jurkat|THP-1|HUVECs|SH-SY5Y|MDA-MB-231|clinical|subjects|volunteers|carcinoma|cancers|cancer",
    ),
    "mouse": ("10090", "mouse|Mouse|mice|Mice|murine|musculus|MEFs"),
    "rat": ("10116", "rat|Rat|rats|Rats|norvegicus"),
    "zebrafish": ("7955", "zebrafish|rerio"),
    "frog": ("8355", "Xenopus|laevis"),
    "chicken": ("9031", "chick|Chick|chickens|gallus"),
    "fly": ("7227", "Drosophila|melanogaster|flies|Flies"),
    "worm": ("6239", "elegans|Caenorhabditis|worms|Worms"),
    "yeast": ("4932", "yeast|Yeast|cerevisiae|pombe|Saccharomyces"),
    "plant": ("3702", "Arabidopsis|thaliana|plants|seedlings|maize|rice"),
    "bacteria": ("562", "coli|subtilis|aureus|aeruginosa|Salmonella|bacteria|bacterium"),
}
_SHARE = 0.25  # of the mentions of the article's main species; antibodies and vectors bring a few of others


@cache
def species_bits(*names: str) -> int:
    """Some species as a mask, with a bit for each."""
    if unknown := [name for name in names if name not in SPECIES]:
        raise ProtdexError(f"{unknown[0]!r} is not a species that protdex tells apart. Use {', '.join(SPECIES)}.")
    return sum(1 << number for number, name in enumerate(SPECIES) if name in names)


VERTEBRATES = species_bits("human", "mouse", "rat", "zebrafish", "frog", "chicken")


@cache
def taxon_bits(taxon: str) -> int:
    """The bit of an NCBI taxon, or 0."""
    return species_bits(*(name for name, (its, _) in SPECIES.items() if its == taxon))


@cache
def species_words() -> Dictionary:
    """The words to match for `species_of`."""
    return Dictionary(word for _, words in SPECIES.values() for word in words.split("|"))


def species_of(matches: Matches, article_positions: I64 | U32) -> I64:
    """The mask of each article's species, from the matches of `species_words`."""
    kinds = np.repeat(np.arange(len(SPECIES)), [words.count("|") + 1 for _, words in SPECIES.values()])
    cells = range_of(article_positions, matches.positions) * len(SPECIES) + kinds[matches.names]
    counts = np.bincount(cells, minlength=(len(article_positions) - 1) * len(SPECIES)).reshape(-1, len(SPECIES))
    present = (counts > 0) & (counts >= _SHARE * counts.max(axis=1, keepdims=True))
    return np.asarray(present @ (1 << np.arange(len(SPECIES))))
