"""Protein search and identifiers against the gene annotations of NLM-Gene and BioRED. `python genes.py [test|train]`

The tables have NCBI identifiers for human genes alone. Another identifier is taken for an ortholog of a human gene
when the annotators gave it to one of that gene's names.
"""

import re
import sys
import tempfile
from collections import Counter, defaultdict

import corpus

import protdex
from protdex.lookup.genes.thesaurus import Thesaurus
from protdex.lookup.spelling.keys import name_key

FILES = {"test": ("NLMgene_Test", "BioRED_Test"), "train": ("NLMgene_Train", "BioRED_TrainDev")}


def gold_genes(documents, thesaurus):
    """The human genes, and the articles that are right for each."""
    human, names, articles = {}, defaultdict(set), defaultdict(set)
    for document in documents:
        for span in document.spans:
            for number in re.findall(r"\d+", span.identifier) if span.label in ("Gene", "FamilyName") else ():
                articles[number].add(document.id)
                names[number].add(name_key(document.text[span.start : span.end]))
                if span.label == "Gene":
                    human[number] = thesaurus.identified(f"NCBIGene:{number}")
    right = {genes[0]: set(articles[number]) for number, genes in human.items() if genes}
    for number in articles:
        if not thesaurus.identified(f"NCBIGene:{number}"):
            votes = Counter(gene for key in names[number] for gene in thesaurus.named(key))
            for gene in right.keys() & {gene for gene in votes if votes[gene] == max(votes.values())}:
                right[gene] |= articles[number]
    return right


def main(split="test"):
    paths, thesaurus = (
        [corpus.DATA / "gold" / "pubtator" / f"{name}.PubTator" for name in FILES[split]],
        Thesaurus.shipped(),
    )
    documents = protdex.read_gold(paths)
    right = gold_genes(documents, thesaurus)
    print(f"{len(right)} genes, {sum(map(len, right.values()))} right pairs of gene and article")
    with tempfile.TemporaryDirectory() as folder:
        index = protdex.Index(folder)
        index.add(*paths)
        index.prepare()
        for label, strict in (("--strict", True), ("default", False)):
            found = {
                gene: {hit.article for hit in index.search(thesaurus.gene(gene).symbol, strict=strict)}
                for gene in right
            }
            hits, missed = (
                sum(len(found[gene] & right[gene]) for gene in right),
                sum(len(right[gene] - found[gene]) for gene in right),
            )
            print(f"{label}: missed {missed}, precision {100 * hits / sum(map(len, found.values())):.1f}%")
    mentions = {each.article.id: each.mentions for each in protdex.tag(paths).articles()}
    total = tagged = correct = 0
    for document in documents:
        for span in document.spans:
            wanted = {f"NCBIGene:{number}" for number in re.findall(r"\d+", span.identifier)}
            if span.label == "Gene" and any(map(thesaurus.identified, wanted)):
                over = [each for each in mentions[document.id] if each.start < span.end and span.start < each.end]
                total, tagged = total + 1, tagged + bool(over)
                correct += any(wanted.intersection(each.identifiers) for each in over)
    print(f"`tag`: the right identifier for {correct / total:.1%} of {total} mentions; {tagged / total:.1%} are tagged")


if __name__ == "__main__":
    main(*sys.argv[1:])
