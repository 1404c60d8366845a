"""Whether hits get the right roles. `python roles.py curated|controls|sample ROLE SEED`"""

import random
import statistics
import sys
from collections import defaultdict

import corpus
from genes import TABLE, human_genes, index

import protdex
from protdex.training.linking.corpus import is_held_out
from protdex.training.shipping.roles import read_curated


def curated():
    """In the curated articles that were held out, the curated genes that are subjects, of those that are mentioned."""
    links = {pair for pair in read_curated(corpus.DATA / "corpus/labels/curated_genes.tsv.gz") if is_held_out(pair[0])}
    articles = [each for each in protdex.read(index()) if each.doi.lower() in dict(links)]
    dois, roles = {each.id: each.doi.lower() for each in articles}, defaultdict(dict)
    for row in protdex.tag(articles):
        if row.taxon:
            roles[dois[row.article]][TABLE.groups[TABLE.identified(row.identifiers[0])[0]]] = row.role
    found = [roles[doi][group] for doi, group in links if group in roles[doi]]
    median = statistics.median(list(roles[doi].values()).count("subject") for doi in dois.values())
    print(f"{found.count('subject')} of {len(found)} in {len(articles)} articles, with a median of {median} subjects")


def controls():
    for name in ("GAPDH", "ACTB", "ALB", "MYC"):
        (row,) = protdex.tabulate([index().ask(name)], "summary")
        print(f"{name}: {row.tool} of {row.articles} are tools")


def abstract_of(article):
    """The first paragraph only, since eLife's digests follow it."""
    start = next((offset for offset, kind in article.sections if kind == "abstract"), len(article.utf8))
    return article.utf8[start:].partition(b"\n\n")[0].decode()


def sample(role, seed, count=100):
    """Random hits with a role, of a search for every human gene, to be judged by reading."""
    pairs = [(symbol, rank) for symbol in human_genes() for rank in range(len(index().ask(symbol, roles=[role])))]
    abstracts = {each.id: abstract_of(each) for each in protdex.read(index())}
    print(f"{len(pairs):,} hits")
    for number, (symbol, rank) in enumerate(random.Random(int(seed)).sample(pairs, int(count)), 1):
        ((hit, (sentence,)),) = index().ask(symbol, roles=[role]).excerpts(slice(rank, rank + 1))
        start, end = (each - sentence.start for each in sentence.marks[0])
        text = sentence.sentence
        excerpt = f"{text[max(start - 70, 0) : start]}[[{text[start:end]}]]{text[end : end + 60]}"
        print(number, symbol, hit.mentions, hit.title, " ".join(excerpt.split()), abstracts[hit.article], sep="\t")


if __name__ == "__main__":
    {"curated": curated, "controls": controls, "sample": sample}[sys.argv[1]](*sys.argv[2:])
