"""The seeded samples that docs/figures.md has labels for. `python samples.py paper FILE | new | senses INDEX`"""

import random
import sys

import corpus

import protdex
from protdex.lookup.spelling.keys import name_key
from protdex.training.shipping.nomenclature import read_families, read_genes

SYMBOLS = "SET CAT MET REST KIT APC SDS CLOCK IMPACT MAX CAD CAMP PC AR TF GC CS ACE STAR TANK"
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


def senses(folder):
    """A hundred of all the hits of the symbols, each with its first sentence."""
    index = protdex.Index(folder)
    hits = [each for symbol in SYMBOLS.split() for each in index.ask(symbol).excerpts()]
    print(f"{len(hits):,} hits", file=sys.stderr)
    for hit, (sentence,) in sorted(random.Random(1).sample(hits, 100)):
        parts = (f"«{text}»" if marked else text for text, marked in protdex.marked_parts(sentence))
        print(hit.query, hit.article, hit.mentions, "".join(parts), sep="\t")


if __name__ == "__main__":
    {"paper": paper, "new": new, "senses": senses}[sys.argv[1]](*sys.argv[2:])
