"""Whether the corpus's articles get the right genes. `python genes.py outliers|hits SEED|agreement|organisms`"""

import random
import sys
from collections import Counter, defaultdict
from functools import cache

import corpus
import numpy as np

import protdex
from protdex.lookup.genes.organisms import BY_TAXON, HUMAN, is_mammal
from protdex.lookup.genes.table import GeneTable, Product
from protdex.training.linking.corpus import OTHER, is_held_out, listed_organisms, read_organism_labels

TABLE = GeneTable.shipped()


@cache
def index():
    return protdex.Index(corpus.tagged_index())


def human_genes():
    """The protein-coding ones, by symbol."""
    numbers = np.flatnonzero((TABLE.organisms == HUMAN) & (TABLE.products == Product.PROTEIN))
    return {gene.symbol: gene for gene in map(TABLE.gene, numbers.tolist())}


def found_articles():
    return {symbol: {hit.article for hit in index().search(symbol)} for symbol in human_genes()}


def outliers(most=50):
    """The genes whose hits most exceed, and most fall short of, the articles that spell their symbol or full name."""
    genes, spelled, found = human_genes(), defaultdict(set), found_articles()
    symbols = {name: gene.symbol for gene in genes.values() for name in (gene.name, gene.symbol.capitalize()) if name}
    symbols |= {symbol: symbol for symbol in genes}
    for row in protdex.look_up(index(), protdex.Dictionary(symbols), overlapping=True):
        spelled[symbols[row.name]].add(row.article)
    ranked = sorted(genes, key=lambda symbol: (len(found[symbol]) + 5) / (len(spelled[symbol]) + 5))
    for title, chosen in (("Most above", ranked[::-1]), ("Most below", ranked)):
        print(f"{title}: symbol, hits, articles that spell it, forms")
        for symbol in chosen[: int(most)]:
            forms = ", ".join(f"{each.form} {each.articles}" for each in index().ask(symbol).forms()[:4])
            print(symbol, len(found[symbol]), len(spelled[symbol]), forms, sep="\t")


def hits(seed, count=200):
    """Random hits of a search for every human gene, to be judged by reading."""
    pairs = sorted((symbol, article) for symbol, articles in found_articles().items() for article in articles)
    print(f"{len(pairs):,} hits")
    for number, (symbol, article) in enumerate(random.Random(int(seed)).sample(pairs, int(count)), 1):
        hit, (sentence,) = next(pair for pair in index().ask(symbol).excerpts() if pair[0].article == article)
        start, end = (each - sentence.start for each in sentence.marks[0])
        text = sentence.sentence
        excerpt = f"{text[max(start - 70, 0) : start]}[[{text[start:end]}]]{text[end : end + 50]}"
        print(number, symbol, hit.taxon, hit.mentions, " ".join(excerpt.split()), sep="\t")


def agreement():
    """Whether search gives the pairs of gene and article that `tag` gives."""
    searched = {(symbol, article) for symbol, articles in found_articles().items() for article in articles}
    symbols = human_genes()

    @cache
    def human_ortholog(identifier):
        group = TABLE.groups[TABLE.identified(identifier)[0]]
        return TABLE.symbol(group) if TABLE.organisms[group] == HUMAN else None

    rows = (row for row in protdex.tag(index()) if row.identifiers)
    tagged = {(symbol, row.article) for row in rows if (symbol := human_ortholog(row.identifiers[0])) in symbols}
    print(f"{len(searched & tagged):,} in both")
    for name, pairs in (("search", searched - tagged), ("tag", tagged - searched)):
        print(f"{len(pairs):,} only in {name}: {Counter(symbol for symbol, _ in pairs).most_common(10)}")


def organisms():
    """The genes given to the five commonest names of each held-out article on one organism that is no mammal."""
    labels = read_organism_labels(corpus.DATA / "corpus" / "labels" / "organisms.tsv.gz")
    articles, subjects, outcomes = [], {}, Counter()
    for article in protdex.read(index()):
        listed = listed_organisms(labels, article)
        if is_held_out(article.doi) and len(listed) == 1 and OTHER not in listed[0] and not is_mammal(min(listed[0])):
            articles.append(article)
            subjects[article.id] = listed[0]
    names = defaultdict(list)
    for row in protdex.tag(articles):
        if row.mentions >= 10 and not any(each.startswith("FPLX:") for each in row.identifiers):
            names[row.article].append(row)
    for article, rows in names.items():
        for row in sorted(rows, key=lambda row: -row.mentions)[:5]:
            is_own = BY_TAXON.get(row.taxon) in subjects[article]
            outcomes["no gene" if not row.identifiers else "its own" if is_own else "another's"] += 1
    print(f"{len(articles)} articles, {outcomes.total()} names")
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count / outcomes.total():.1%}")


if __name__ == "__main__":
    parts = {"outliers": outliers, "hits": hits, "agreement": agreement, "organisms": organisms}
    parts[sys.argv[1]](*sys.argv[2:])
