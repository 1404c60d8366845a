"""How fast and how right `ground` and `tag_texts` are. `python grounding.py speed [JOBS]|accuracy|context|texts`"""

import random
import sys
import time

import corpus

import protdex
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.queries import resolve
from protdex.training.linking.gold import NOT_IN_TABLE, genes_of

GOLD, TABLE, HERE = corpus.DATA / "gold" / "genes", GeneTable.shipped(), protdex.Workers(jobs=1)


def articles(count):
    return protdex.read(random.Random(7).sample(sorted(corpus.jats().rglob("*.xml")), count), workers=HERE)


def sentences():
    texts = [each.text for article in articles(100) for each in protdex.split_sentences(article)]
    return random.Random(7).sample(texts, 10_000)


def tagged_names():
    """The distinct names that `tag` finds in 400 articles."""

    def gather(path):
        names = sorted({row.name for row in protdex.tag(articles(400), workers=HERE)})
        path.write_text("\n".join(random.Random(7).sample(names, len(names))), "utf-8")

    return corpus.made("tagged-names.txt", gather).read_text("utf-8").split("\n")


def firsts(rows):
    best = {}
    for row in rows:
        best.setdefault(row.query, row)
    return best


def timed(rows):
    """The seconds that reading some rows takes: of this process's CPU time, and by the clock."""
    began = time.process_time(), time.perf_counter()
    list(rows)
    return time.process_time() - began[0], time.perf_counter() - began[1]


def speed(jobs=1):
    """Run it once before, so that finding the names fills no cache."""
    names = tagged_names()
    list(protdex.ground("p53"))
    cpu, clock = timed(protdex.ground(names, workers=protdex.Workers(int(jobs))))
    print(f"{len(names):,} names, {len(names) / clock:,.0f} a second by the clock")
    if int(jobs) == 1:
        print(f"{len(names) / cpu:,.0f} a second of CPU time")


def accuracy():
    """Of each document's distinct names that have one gene, those whose first candidate is it or an ortholog."""
    for path in sorted(GOLD.glob("*-dev.jsonl.gz")):
        marked = {
            (document.id, document.text[span.start : span.end], int(TABLE.groups[min(genes)]))
            for document in protdex.read_gold([path])
            for span in document.spans
            if len(genes := genes_of(span.identifier)) == 1 and NOT_IN_TABLE not in genes
        }
        names = sorted({name for _, name, _ in marked})
        rows = firsts(protdex.ground(names, workers=HERE))
        grounded = {name: genes_of("|".join(row.identifiers[:1])) for name, row in rows.items()}
        searched = {name: {resolve([name], KnownNames.shipped())[0].gene} - {None} for name in names}
        for method, genes in (("ground", grounded), ("search", searched)):
            right = sum(group in TABLE.groups[list(genes[name])] for _, name, group in marked)
            print(path.name, method, f"{right / len(marked):.1%} of {len(marked):,}", sep="\t")


def context():
    """Whether the first candidate is the gene that `tag` gives, for the linked names of sentences and articles."""
    texts, same = sentences()[:500] + [article.text for article in articles(10)], []
    for article, mentions in protdex.tag_texts(texts, workers=HERE).articles():
        if linked := [each for each in mentions if each.identifiers]:
            rows = firsts(protdex.ground({each.name for each in linked}, context=article.text, workers=HERE))
            same += [rows[each.name].identifiers == each.identifiers for each in linked]
    print(f"{sum(same):,} of {len(same):,} mentions")


def texts():
    """The least CPU time of three runs each."""
    strings = sentences()
    path = corpus.made("sentences.txt", lambda path: path.write_text("\n\n".join(strings), "utf-8"))
    ways = (protdex.tag, path), (protdex.tag_texts, strings)
    runs = [[timed(call(given, workers=HERE).mentions())[0] for call, given in ways] for _ in range(3)]
    as_file, as_strings = map(min, zip(*runs, strict=True))
    print(f"tag {as_file:.2f} s, tag_texts {as_strings:.2f} s: {as_strings / as_file:.2f} times")


if __name__ == "__main__":
    {"speed": speed, "accuracy": accuracy, "context": context, "texts": texts}[sys.argv[1]](*sys.argv[2:])
