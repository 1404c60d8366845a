import random

import numpy as np
import oracle
import pytest

from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import Words, split_words, word_key, words_of_names


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("NF-κB, Kv4.3 and p53-dependent.", ["NF-κB", "Kv4.3", "and", "p53-dependent"]),
        ("a--b c-.d -e- f–g h—i", ["a", "b", "c", "d", "e", "f", "g", "h", "i"]),
        ("Pten−/− Gata3^fl/fl", ["Pten", "Gata3", "fl", "fl"]),
        ("Akt¹ Akt¹² Ca²⁺ CO₂ Triton™", ["Akt", "¹", "Akt", "¹²", "Ca", "²", "CO₂", "Triton"]),
        ("\u00adre\u00adceptor\u200b snake_case", ["re\u00adceptor", "snake", "case"]),
        ("", []),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


@pytest.mark.parametrize(("a", "b"), [("µ", "μ"), ("ﬁ", "fi"), ("IL‐6", "IL−6"), ("e\u0301", "é"), ("a\u00adb", "ab")])
def test_equal_keys(a, b):
    assert word_key(a) == word_key(b)


def test_length_counts_characters_and_dashes():
    assert word_key("NF-κB") != word_key("NF-κb")
    assert word_key("IL-12a") == word_key("il-12A")


@pytest.mark.parametrize("seed", range(20))
def test_kernels_agree_with_the_rule(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("aaabZZ19 -..‐−–κΚ𝛼¹²₂⁺½\u0301\u00ad\u200bﬁ\n_\0", k=rng.randint(0, 3000)))
    text += oracle.random_text(rng)
    assert split_words(text) == [text[start:end] for start, end in oracle.word_spans(text)]
    growing = GrowingVocabulary()
    growing.add(Words(oracle.random_text(rng).encode()).keys())
    ids = growing.add(Words(text.encode()).keys())
    vocabulary = growing.freeze(1.25)
    strings = vocabulary.strings()
    assert [strings[each] for each in ids] == oracle.keys(text)
    assert len(set(strings)) == len(strings)
    assert np.array_equal(vocabulary.find(Words(text.encode()).keys()), ids)


def test_names_keep_their_own_words():
    _, bounds = words_of_names(["a b", "", "c\0d", "+", "e"])
    assert bounds.tolist() == [0, 2, 2, 4, 4, 5]


def test_huge_words():
    assert split_words("." + "1" * 100_000 + " " + "x-" * 1_000_000) == ["1" * 100_000, "x-" * 999_999 + "x"]
