"""The seeded samples that docs/figures.md has labels for. `python samples.py paper FILE SEED | new SEED`"""

import random
import sys

import corpus

import protdex
from protdex.lookup.spelling.keys import name_key
from protdex.training.shipping.dictionary import listed_keys, microbial_symbols
from protdex.training.shipping.gene_table import read_gene_entries


def draw(names, seed):
    print(*random.Random(int(seed)).sample(names, 200), sep="\n")


def paper(dictionary, seed):
    draw(protdex.read_names(dictionary), seed)


def new(seed):
    """Shipped names that no table has, and that are no case, dash, Greek, plural or yeast-protein form of another."""
    seen, names = listed_keys(read_gene_entries(corpus.DATA), microbial_symbols(corpus.DATA / "nomenclature")), []
    for name in protdex.Dictionary.shipped().names:
        key = name_key(name)
        if key not in seen and not (name.endswith(("s", "p")) and key[:-1] in seen):
            names.append(name)
        seen.add(key)
    print(f"{len(names):,} names", file=sys.stderr)
    draw(names, seed)


if __name__ == "__main__":
    {"paper": paper, "new": new}[sys.argv[1]](*sys.argv[2:])
