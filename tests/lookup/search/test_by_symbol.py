import random

import protdex
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.queries import resolve
from protdex.lookup.search import by_symbol


def test_a_human_symbol_means_its_gene_whatever_the_index_says():
    groups = by_symbol._groups()
    symbols = [symbol for symbol, group in groups.items() if group >= 0]
    meant = [each.gene for each in resolve(symbols, KnownNames.shipped())]
    assert len(symbols) > 20_000
    assert [-1 if gene is None else GeneTable.shipped().groups[gene] for gene in meant] == list(
        map(groups.get, symbols)
    )


def test_the_postings_give_what_a_batch_gives(index, write):
    rng, names = random.Random(1), ["TP53", "Trp53", "p53", "MDM2", "Mdm2", "ERK1/2", "MAPK1", "Smad1/5/8", "GAPDH"]
    for run in range(3):
        texts = [
            " ".join(
                f"In {rng.choice(['mice', 'human cells'])} we saw that {a} binds the protein {b}." for a, b in pairs
            )
            for pairs in ([rng.sample(names, 2) for _ in range(rng.randrange(1, 9))] for _ in range(6))
        ]
        index.add(*(write(f"{run}-{number}.txt", text) for number, text in enumerate([*texts, texts[0]])))
    index.remove("1-2")
    symbols = ["TP53", "MDM2", "MAPK1", "MAPK3", "SMAD5", "GAPDH", "BRCA1"]
    direct = [by_symbol.symbol_hits(index.snapshot(), symbol) for symbol in symbols]
    assert direct == [each.hits() for each in index.ask_all(symbols)]
    assert ([bool(each) for each in direct], type(direct[0][0])) == ([True] * 6 + [False], protdex.Hit)
