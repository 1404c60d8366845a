import random

import oracle
import pytest
from whoosh import index as whoosh_index
from whoosh.qparser import FuzzyTermPlugin, QueryParser

import protdex
from protdex.indexer.schema import SCHEMA


@pytest.fixture
def pair(index, write, tmp_path):
    """Our index in two segments, and a stock one of the same sentences."""
    rng = random.Random(5)
    for part in "ab":
        index.add(*(write(f"{part}{n}.txt", f"only{part} of the B-C A {oracle.random_text(rng)}") for n in range(8)))
    assert index.info().segments == 2
    (tmp_path / "stock").mkdir()
    stock = whoosh_index.create_in(tmp_path / "stock", SCHEMA)
    with stock.writer() as writer:
        for article in protdex.read(index):
            for sentence in protdex.split_sentences(article):
                writer.add_document(text=sentence.text, article=article.id)
    return whoosh_index.open_dir(index.folder), stock


@pytest.mark.parametrize(
    "query",
    ["p53", "onlyb", "p53 AND leptin", "p53 OR TnT NOT kinase", '"of the"', "lept*", "T?T", "kinose~", "B-C/A", "*"],
)
def test_parsed_queries_match_as_on_the_stock_codec(pair, query):
    results = []
    for index in pair:
        parser = QueryParser("text", index.schema)
        parser.add_plugin(FuzzyTermPlugin())
        with index.searcher() as searcher:
            results.append(
                sorted((hit.docnum, hit["text"]) for hit in searcher.search(parser.parse(query), limit=None))
            )
            assert len(searcher.search(parser.parse(query), limit=3).top_n) == min(3, len(results[-1]))
    assert results[0] == results[1]
    assert results[0]


def test_bm25f_and_highlights(index, write):
    index.add(
        write("long.txt", "Leptin is one word of the many words in here"), write("short.txt", "LEPTIN and leptin")
    )
    opened = whoosh_index.open_dir(index.folder)
    with opened.searcher() as searcher:
        hits = searcher.search(QueryParser("text", opened.schema).parse("leptin"))
        assert [hit["article"] for hit in hits] == ["short", "long"]
        idf = searcher.idf("text", "leptin")
        assert hits[0].score == pytest.approx(idf * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 6.5)))
        assert ">Leptin</b> is one" in hits[1].highlights("text")


@pytest.mark.parametrize("options", [{}, {"merge": False}, {"optimize": True}])
def test_stock_writer_is_refused(pair, index, options):
    before = index.search("p53")
    writer = pair[0].writer()
    writer.add_document(text="p53")
    with pytest.raises(protdex.ProtdexError, match="own writer cannot change"):
        writer.commit(**options)
    writer.cancel()
    assert protdex.Index(index.folder).search("p53") == before
