import random

import oracle
import pytest

import protdex
from protdex.indexer.text.batch import Batch

LONG = "The complex that we purified here binds"


def split(text):
    return [sentence.text for sentence in protdex.split_sentences(protdex.Article(text.encode(), "a.txt"))]


@pytest.mark.parametrize(
    "marked",
    [
        "The protein was purified as in Wu et al. [3] from E. coli cells (Fig. 2A) at pH 7.5.",
        f"{LONG} cyclin A. |p21 blocks this binding in every line we tried.",
        f"{LONG} it. |mRNA levels of the complex were alike in all; |and why would they not be in this cell line? |No!",
        f"{LONG} S. aureus-infected cells, e.g. HeLa, as in Fig. 2 and Smith et al. 2001.",
        f"{LONG} it. |let-7 does not.",
        f"{LONG} it (as shown. Twice; see [a. B]). |Then it stops.",
        f"{LONG} it (never closed. |Then it stops.",
        "Too short. Still one sentence.",
        "α" * 38 + ". Short",
        "α" * 39 + ". |Long",
        f"{LONG} it.Without a space",
        f"{LONG} it.\u00a0|With a fixed space",
        "A heading\n \t\n|A paragraph\nthat goes on (\r\n\r\n|and ) another\r\r|and a last",
        "word " * 50 + "\n|Heading\n|" + "word " * 50,
    ],
)
def test_sentence_ends(marked):
    assert split(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("seed", range(10))
def test_offsets_line_ends_and_batching_change_nothing(seed):
    rng = random.Random(seed)
    articles = [protdex.Article(oracle.random_text(rng).replace("\r", "").encode(), "a") for _ in range(5)]
    alone = [protdex.split_sentences(article) for article in articles]
    assert Batch(articles).sentences() == [sentence for each in alone for sentence in each]
    for article, sentences in zip(articles, alone, strict=True):
        assert all(article.text[each.start : each.end] == each.text for each in sentences)
        assert [key for each in sentences for key in oracle.keys(each.text)] == oracle.keys(article.text)
        for line_end in ("\r\n", "\r"):
            assert split(article.text.replace("\n", line_end)) == [s.text.replace("\n", line_end) for s in sentences]


@pytest.mark.parametrize("unit", ["(", ")", ". ", " ", "\n", "a.", "-", "\u00ad"])
def test_long_runs_take_linear_time(unit):
    assert split("x" + unit * 1_000_000)[0].startswith("x")
