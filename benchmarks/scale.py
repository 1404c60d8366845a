"""80,528 articles beside 5,000, and many small updates. `python scale.py [PART]...` It needs 20 GB of disk.

The large corpus repeats the small one. In each copy the words that only one article has get a new ending, so the
vocabulary grows in proportion to the corpus, which is faster than a real one's does.
"""

import json
import re
import shutil
import statistics
import sys
import time
from collections import Counter

import corpus
import peers
from run import OURS, OUTPUT, PROTDEX, begin, compare_queries, end, our_index, process, query_names, report

import protdex

ARTICLES, LARGE = 80_528, corpus.WORK / "large-index"
_LONG_WORD = re.compile(rb"[A-Za-z][A-Za-z0-9]{4,}")


def large_texts():
    def repeat(folder):
        folder.mkdir()
        texts = [path.read_bytes() for path in sorted(corpus.texts().iterdir())]
        articles = Counter(word for text in texts for word in set(_LONG_WORD.findall(text)))
        for number, text in enumerate(texts):
            marked = _LONG_WORD.sub(lambda word: word[0] + b"\0" * (articles[word[0]] == 1), text)
            for copy, identifier in enumerate(range(number, ARTICLES, len(texts))):
                ending = b"" if copy == 0 else bytes([96 + copy])
                (folder / f"{identifier:05}.txt").write_bytes(marked.replace(b"\0", ending) + b"\nCopy %d\n" % copy)

    return corpus.made("large-txt", repeat)


def compare(work, small, large):
    report(f"{work}, per 1,000 articles; the same at 5,000", 1000 * large / ARTICLES, small / 5, 0.77)


def index():
    compare(
        "`index`, with tagging",
        our_index(corpus.texts()),
        process(*PROTDEX, "index", large_texts(), "--index", LARGE, fresh=LARGE)[0],
    )


def command(*words):
    def run():
        times = (process(*PROTDEX, *words, "--index", folder)[0] for folder in (OURS, LARGE))
        compare(f"`{' '.join(each for each in words if isinstance(each, str))}`", *times)

    return run


def large_peer():
    def build(folder):
        numbered = enumerate(protdex.read(large_texts(), workers=protdex.Workers(1)))
        sentences = ((number, each.text) for number, article in numbered for each in protdex.split_sentences(article))
        peers.tantivy_documents(
            (f'{{"article":{number},"text":{json.dumps(text)}}}' for number, text in sentences), folder
        )

    return corpus.made("large-peer-index", build)


def search():
    compare_queries(LARGE, large_peer(), query_names(protdex.Index(OURS)), " at 80,528")


def updates():
    texts, updated = sorted(corpus.texts().iterdir()), corpus.WORK / "updated-index"
    shutil.rmtree(updated, ignore_errors=True)
    protdex.Index(updated).add(*texts[:-200])
    for path in texts[-200:]:
        protdex.Index(updated).add(path)
    names = query_names(protdex.Index(OURS))

    def seconds(index):
        start = time.perf_counter()
        for name in names:
            index.search(name, strict=True)
        return time.perf_counter() - start

    indexes = protdex.Index(updated), protdex.Index(OURS)
    report(
        "1,000 names after 200 updates; a fresh index",
        *map(statistics.median, zip(*(map(seconds, indexes) for _ in range(7)), strict=True)),
        0.67,
    )

    def add_one(folder, number):
        path = corpus.WORK / f"one-more-{number}.txt"
        path.write_bytes(texts[number].read_bytes() + b"One more.")
        taken = process(*PROTDEX, "index", path, "--index", folder)[0]
        protdex.Index(folder).remove(path)
        return taken

    small = corpus.WORK / "small-index"
    process(*PROTDEX, "index", *texts[:10], "--index", small, fresh=small)
    report(
        "adding and tagging one article at 80,528; at 10",
        *(statistics.median(add_one(each, n) for n in range(5)) for each in (LARGE, small)),
        0.5,
    )


PARTS = {
    "index": index,
    "lookup": command("lookup", "-o", OUTPUT),
    "search": search,
    "updates": updates,
    "tag": command("tag", "-o", OUTPUT),
    "paper": command("mine", "--method", "paper", "--out", corpus.WORK / "mined"),
    "mine": command("mine", "--out", corpus.WORK / "mined"),
}

if __name__ == "__main__":
    begin()
    our_index(corpus.texts())
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
    end()
