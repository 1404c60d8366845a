"""The other engines, each doing our job on every core. `python peers.py JOB ARGUMENT...` runs one as a process."""

import json
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

CORES = len(os.sched_getaffinity(0))


def _tantivy_writer(folder):
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=True, index_option="position")
    schema.add_unsigned_field("article", stored=True, fast=True)
    Path(folder).mkdir()
    return tantivy.Index(schema.build(), folder).writer(heap_size=CORES * 400_000_000, num_threads=CORES)


def tantivy_documents(documents, folder):
    writer = _tantivy_writer(str(folder))
    for document in documents:
        writer.add_json(document)
    writer.commit()
    writer.wait_merging_threads()


def tantivy_sentences(documents, folder):
    """Index sentences that are split and encoded already. Prints the seconds, which leave out loading them."""
    lines = Path(documents).read_text("utf-8").split("\n")[:-1]
    start = time.perf_counter()
    tantivy_documents(lines, folder)
    print(time.perf_counter() - start)


def tantivy_articles(texts, folder):
    """Index text files, with a document for each."""
    import tantivy

    writer = _tantivy_writer(folder)
    for number, path in enumerate(sorted(Path(texts).iterdir())):
        document = tantivy.Document(text=path.read_text("utf-8"))
        document.add_unsigned("article", number)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


_SENTENCE_END = re.compile(r"(?<=[.;?!])\s+(?=[^a-z])")


def _jats_documents(numbered):
    from lxml import etree

    number, path = numbered
    root, documents = etree.parse(path).getroot(), []
    etree.strip_elements(root, "back", "sub-article", with_tail=False)
    for element in reversed(list(root.iter("article-title", "title", "p", "td", "th"))):
        text = etree.tostring(element, method="text", encoding=str, with_tail=False)
        element.clear(keep_tail=True)  # so that nested paragraphs count once
        documents += [f'{{"article":{number},"text":{json.dumps(each)}}}' for each in _SENTENCE_END.split(text) if each]
    return documents


def tantivy_jats(articles, folder):
    from multiprocessing import Pool

    with Pool(CORES) as pool:
        parsed = pool.imap(_jats_documents, enumerate(map(str, sorted(Path(articles).rglob("*.xml")))), 20)
        tantivy_documents((document for documents in parsed for document in documents), folder)


def whoosh_stock(documents, folder):
    from whoosh import fields, index

    Path(folder).mkdir()
    schema = fields.Schema(text=fields.TEXT(stored=True), article=fields.STORED)
    writer = index.create_in(folder, schema).writer(procs=CORES, multisegment=True, limitmb=512)
    for line in Path(documents).read_text("utf-8").split("\n")[:-1]:
        writer.add_document(**json.loads(line))
    writer.commit()


def _aho_rows(path):
    text, counts = path.read_text("utf-8") + " ", Counter()
    for name, start, end in _automaton.find_matches_as_indexes(text):
        if not (text[start - 1].isalnum() or text[end].isalnum()):
            counts[name] += 1
    before, after = f"{path.stem}\t", f"\t{path}\n"
    return "".join([f"{before}{_names[name]}\t{count}{after}" for name, count in counts.items()])


def aho_corasick(dictionary, articles, output):
    """Leftmost-longest matches with a word-boundary check, counted by article. Workers inherit the automaton."""
    import ahocorasick_rs

    global _automaton, _names
    _names = Path(dictionary).read_text("utf-8").splitlines()
    _automaton = ahocorasick_rs.AhoCorasick(_names, ahocorasick_rs.MatchKind.LeftmostLongest, store_patterns=False)
    with Path(output).open("w", encoding="utf-8") as file:
        if Path(articles).is_file():
            file.write(_aho_rows(Path(articles)))
            return
        from multiprocessing import get_context

        with get_context("fork").Pool(CORES) as pool:
            file.writelines(pool.imap(_aho_rows, sorted(Path(articles).iterdir()), 50))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
