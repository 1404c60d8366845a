"""Index, search and look-up beside their peers, in one run. `python run.py [index|search|lists|lookup]...`"""

import compileall
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import corpus

import protdex
from protdex.indexer.text.words import split_words

PROTDEX = [str(Path(sys.executable).with_name("protdex"))]
PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]
OURS, THEIRS, OUTPUT = corpus.WORK / "index", corpus.WORK / "peer-index", corpus.WORK / "output.tsv"
peaks = {}


def process(*command, fresh=None):
    """The wall-clock seconds of a whole process, and what it printed."""
    if fresh:
        shutil.rmtree(fresh, ignore_errors=True)
    OUTPUT.unlink(missing_ok=True)
    os.sync()  # so that neither side waits for what the other wrote
    measured = [sys.executable, "-S", str(Path(__file__).with_name("timed.py")), *map(str, command)]
    done = subprocess.run(measured, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    printed, _, figures = done.stdout.rpartition(b"\0")
    seconds, peak = map(float, figures.split())
    if command[0] == PROTDEX[0]:
        peaks[command[1]] = max(peaks.get(command[1], 0), peak)
    return seconds, printed


def side_by_side(work, target, ours, theirs, runs=3):
    """Medians of alternating runs."""
    mine, peer = map(statistics.median, zip(*((ours(), theirs()) for _ in range(runs)), strict=True))
    report(work, mine, peer, target)
    return mine


def report(work, mine, peer, target, unit="s"):
    verdict = "| " if target is None else f"{target:.3g} | {'met' if peer / mine >= target else 'MISSED'}"
    print(f"| {work} | {mine:.3g} {unit} | {peer:.3g} {unit} | {peer / mine:.2f} | {verdict} |", flush=True)


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def sentences(name, paths):
    def write(path):
        with path.open("w", encoding="utf-8") as file:
            for number, article in enumerate(protdex.read(paths)):
                for sentence in protdex.split_sentences(article):
                    print(json.dumps({"article": number, "text": sentence.text}, ensure_ascii=False), file=file)

    return corpus.made(name, write)


def our_index(articles, *options):
    return process(*PROTDEX, "index", articles, *options, "--index", OURS, fresh=OURS)[0]


def tantivy_index():
    return float(process(*PEERS, "tantivy_sentences", sentences("all.jsonl", corpus.texts()), THEIRS, fresh=THEIRS)[1])


def tantivy_jats():
    return process(*PEERS, "tantivy_jats", corpus.jats(), THEIRS, fresh=THEIRS)[0]


def to_first_answers():
    seconds = our_index(corpus.jats())
    return seconds + sum(process(*PROTDEX, "search", "p53", *view, "--index", OURS)[0] for view in ([], ["--related"]))


def index():
    """No peer finds proteins, as the default does."""
    jats, texts = corpus.jats(), corpus.texts()
    side_by_side(
        "`index` of JATS, `search` and `--related`; lxml and Tantivy, indexing alone",
        1,
        to_first_answers,
        tantivy_jats,
        1,
    )
    tagged_size = size(OURS)
    side_by_side("`index --no-tag` of JATS; the same", 2, lambda: our_index(jats, "--no-tag"), tantivy_jats)
    side_by_side(
        "`index --no-tag` of text; Tantivy with a document for each article",
        2,
        lambda: our_index(texts, "--no-tag"),
        lambda: process(*PEERS, "tantivy_articles", texts, THEIRS, fresh=THEIRS)[0],
    )
    seconds = side_by_side(
        "the same; Tantivy with one for each sentence", 2, lambda: our_index(texts, "--no-tag"), tantivy_index
    )
    report("index size; Tantivy", tagged_size, size(THEIRS), None, "MB")
    report("index size with `--no-tag`; Tantivy", size(OURS), size(THEIRS), 1, "MB")
    sample, stock = sorted(texts.iterdir())[::25], corpus.WORK / "stock-index"
    theirs = process(*PEERS, "whoosh_stock", sentences("sample.jsonl", sample), stock, fresh=stock)[0]
    sample_size = sum(path.stat().st_size for path in sample) / 1e6
    per_gb = 1000 * seconds / size(texts), 1000 * theirs / sample_size
    report("`index --no-tag` of text, per GB; stock Whoosh on a sample", *per_gb, 100)


def query_names(index):
    """A seeded draw from the shipped names in the corpus: 400 rare, the 300 commonest, 300 of several words."""
    articles = {}
    for row in protdex.look_up(index):
        articles[row.name] = articles.get(row.name, 0) + 1
    single = [name for name in articles if len(split_words(name)) == 1]
    several = [name for name in articles if len(split_words(name)) > 1]
    draw = random.Random(1).sample
    return (
        draw([n for n in single if articles[n] < 10], 400)
        + sorted(single, key=articles.get)[-300:]
        + draw(several, 300)
    )


def tantivy_search(theirs):
    import tantivy

    peer = tantivy.Index.open(str(theirs))
    searcher, schema = peer.searcher(), peer.schema
    by_article = {"articles": {"terms": {"field": "article", "size": 1_000_000}}}

    def peer_search(name):
        words = re.findall(r"[^\W_]+", name.lower())
        query = (
            tantivy.Query.phrase_query(schema, "text", words)
            if words[1:]
            else tantivy.Query.term_query(schema, "text", words[0])
        )
        return searcher.aggregate(query, by_article)["articles"]["buckets"]

    return peer_search


def compare_genes(index, theirs):
    """Each run has another seeded 1,000 of the human genes that the corpus has, so that nothing is remembered."""
    peer_search = tantivy_search(theirs)
    if not (listed := corpus.WORK / "genes-with-hits.txt").exists():
        process(
            *PROTDEX, "search", "--names", corpus.gene_lists()[2], "--summary", "--index", index.folder, "-o", listed
        )
    symbols = [line.split("\t")[0] for line in listed.read_text("utf-8").splitlines()[1:] if line.split("\t")[2] != "0"]
    random.Random(1).shuffle(symbols)
    draws = (symbols[start : start + 1000] for start in range(0, len(symbols), 1000))

    def milliseconds(work, names):
        start = time.perf_counter()
        list(work(names))
        return 1000 * (time.perf_counter() - start)

    ways = {
        "`ask_all`": lambda names: (each.hits() for each in index.ask_all(names)),
        "`search` of each in turn": lambda names: map(index.search, names),
    }
    for (way, work), runs in zip(ways.items(), (7, 3), strict=True):
        pairs = [
            (milliseconds(work, names), milliseconds(partial(map, peer_search), names)) for names in islice(draws, runs)
        ]
        mine, other = map(statistics.median, zip(*pairs, strict=True))
        report(f"1,000 genes, by {way}; Tantivy phrase and aggregation", mine, other, 2, "ms")


def compare_queries(ours, theirs, names, label=""):
    index, peer_search = protdex.Index(ours), tantivy_search(theirs)

    def times(search):
        stamps = [time.perf_counter()]
        for name in names:
            search(name)
            stamps.append(time.perf_counter())
        return [1000 * (end - start) for start, end in pairwise(stamps)]

    runs = [(times(lambda name: index.search(name, strict=True)), times(peer_search)) for _ in range(5)]
    for work, summary, target in (
        ("1,000 names by the strict rule, API", sum, 2),
        ("one name, median", statistics.median, 1),
    ):
        mine, other = (statistics.median(summary(run[side]) for run in runs) for side in (0, 1))
        report(f"{work}{label}; Tantivy phrase and aggregation", mine, other, target, "ms")


def search():
    tagged = corpus.tagged_index()
    tantivy_index()
    compare_genes(protdex.Index(tagged), THEIRS)
    compare_queries(tagged, THEIRS, query_names(protdex.Index(tagged)))
    imports = [sys.executable, "-c", "import numpy, click, whoosh.index"]
    side_by_side(
        "`search p53`; importing numpy, click and Whoosh",
        0.5,
        lambda: process(*PROTDEX, "search", "p53", "--index", tagged)[0],
        lambda: process(*imports)[0],
        11,
    )


def lists():
    """Gene lists of each size, as whole processes, beside one search."""
    tagged, (drawn, studied, every) = corpus.tagged_index(), corpus.gene_lists()

    def ours(*arguments):
        return lambda: process(*PROTDEX, "search", *arguments, "--index", tagged)[0]

    for label, names in (("2,000 random genes", drawn), ("the 2,000 most studied", studied)):
        for suffix in ("xlsx", "html"):
            written = ours("--names", names, "--summary", "-o", corpus.WORK / f"report.{suffix}")
            side_by_side(f"report on {label}, .{suffix}; `search p53`", 0.1, written, ours("p53"), 5)
    summary = ours("--names", every, "--summary")
    side_by_side("`--summary` of every human gene; `search p53`", 0.1, summary, ours("p53"), 5)


def lookup():
    texts, names = corpus.texts(), corpus.large_dictionary()
    our_index(texts, "--no-tag")

    def ours(*arguments):
        return lambda: process(*PROTDEX, "lookup", *arguments, "-o", OUTPUT)[0]

    def theirs(*arguments):
        return lambda: process(*PEERS, "aho_corasick", *arguments, OUTPUT)[0]

    count = len(names.read_text("utf-8").splitlines())
    side_by_side(
        f"`lookup` of files, {count:,} names; ahocorasick_rs",
        2,
        ours(texts, "--dictionary", names),
        theirs(names, texts),
    )
    side_by_side("`lookup --index`, the same", 4, ours("--index", OURS, "--dictionary", names), theirs(names, texts))
    shipped, article = corpus.WORK / "shipped.txt", sorted(texts.iterdir())[2500]
    shipped.write_text("\n".join(protdex.Dictionary.shipped().names), "utf-8")
    side_by_side("`lookup` of one article, shipped names; the same", 1, ours(article), theirs(shipped, article), 11)
    tag = partial(process, *PROTDEX, "tag", article, "-o", OUTPUT)
    side_by_side(
        "`lookup --variants` of one article; `tag` of it", 1 / 1.5, ours(article, "--variants"), lambda: tag()[0], 11
    )


def begin():
    """Start as an installed package does, with its bytecode and kernels compiled."""
    for folder in ("protdex", "indexer", "lookup", "training"):
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)
    examples = Path(__file__).parents[1] / "examples"
    for command in (["index", examples], ["search", "p53"], ["lookup"], ["tag"]):
        process(*PROTDEX, *command, "--index", corpus.WORK / "example-index")
    print("| Work; peer | protdex | Peer | Ratio | Target | |\n|---|---|---|---|---|---|")


def end():
    print("\nPeak memory of a process:", ", ".join(f"{command} {peak:.0f} MB" for command, peak in peaks.items()))


if __name__ == "__main__":
    begin()
    for part in sys.argv[1:] or ("index", "search", "lists", "lookup"):
        {"index": index, "search": search, "lists": lists, "lookup": lookup}[part]()
    end()
