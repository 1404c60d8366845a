"""The seeded samples that docs/figures.md has labels for. `python samples.py paper FILE | new`"""

import random
import sys

import corpus

import protdex
from protdex.lookup.spelling.keys import name_key
from protdex.training.shipping.nomenclature import read_families, read_genes

draw = random.Random(2027).sample


def paper(dictionary):
    print(*draw(protdex.read_names(dictionary), 200), sep="\n")


def new():
    """Shipped names that are not the nomenclature's, nor a case, dash, Greek or plural form of another."""
    tables = corpus.DATA / "nomenclature"
    seen, names = {name_key(name) for gene in read_genes(tables) + read_families(tables) for name in gene.names}, []
    for name in protdex.Dictionary.shipped().names:
        key = name_key(name)
        if key not in seen and not (name.endswith("s") and key[:-1] in seen):
            names.append(name)
        seen.add(key)
    print(f"{len(names):,} names", file=sys.stderr)
    print(*draw(names, 200), sep="\n")


if __name__ == "__main__":
    {"paper": paper, "new": new}[sys.argv[1]](*sys.argv[2:])
