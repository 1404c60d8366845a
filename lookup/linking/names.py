"""The distinct possible names of each article in a batch, and what their spelling and their mentions say of them."""

import re
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS
from protdex.indexer.native.ranges import best_of_each, group_max, range_of, spread
from protdex.indexer.native.types import F64, I64, U32
from protdex.lookup.genes.name_keys import case_of
from protdex.lookup.linking.contexts import AGAINST_ABBREVIATIONS, AGAINST_WORDS
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.spans import Spans, byte_bounds, tagged_by_token
from protdex.lookup.linking.usage import SELDOM_TAGGED, Usage, name_hashes, spelling_hashes, text_hashes
from protdex.lookup.tagger.background import ENDS_WORD, STARTS_WORD
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.lookup.trees import Features

HEAD_BYTES = 1500  # about a title and an abstract
_WORD = re.compile(r"[a-z]{3,}")
_MARKED = 0.95  # what a name's marks are worth, as the tagger's confidence
_WORD_FACTS = "any_english", "english", "likeness", "any_likeness", "articles", "any_articles"


class Definitions(NamedTuple):
    """Name shorts[i] is defined by the tokens from firsts[i] to ends[i]. These end with name longs[i], or with -1."""

    shorts: I64
    longs: I64
    firsts: I64
    ends: I64


def spelling_features(texts: list[str], usage: Usage) -> Features:
    """What a name's spelling says, in any article."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    characters, ends = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<U1"), lengths.cumsum()
    is_digit = np.char.isdigit(characters)

    def count(chosen: NDArray[np.bool_]) -> I64:
        return np.asarray(np.diff(chosen.cumsum()[ends - 1], prepend=0))

    return {
        "length": lengths,
        "case": np.fromiter(map(case_of, texts), np.int64, len(texts)),
        "digits": count(is_digit),
        "spaces": count(characters == " "),
        "has dash": count(characters == "-").clip(max=1),
        "ends in digit": is_digit[ends - 1].astype(np.int64),
        **usage.of_spellings(spelling_hashes(texts)),
    }


class ArticleNames:
    """Name i is texts[strings[i]] in article articles[i]. Span j is a mention of name of_span[j].

    Mentions that are ruled out are a name of their own for each reason.
    """

    def __init__(self, features: TokenFeatures, spans: Spans, contexts: F64, known: KnownNames) -> None:
        self.token_features, self.spans, self.contexts, self.usage = features, spans, contexts, known.usage
        self.batch, (used, of_used) = features.tokens.batch, np.unique(spans.strings, return_inverse=True)
        written = [spans.texts[each] for each in used.tolist()]
        cores, numbers = known.cores(written), dict[str, int]()
        strings = np.array([numbers.setdefault(core, len(numbers)) for core in cores], np.int64)[of_used]
        has_marks = np.array([core != text for core, text in zip(cores, written, strict=True)], bool)[of_used]
        self.texts = list(numbers)
        articles = range_of(features.tokens.articles, spans.firsts)
        keys = (articles * len(self.texts) + strings) << 8 | spans.ruled_out + 1
        _, firsts, of_span = np.unique(keys, return_index=True, return_inverse=True)
        order = firsts.argsort()  # by first mention, so that no result depends on the rest of the batch
        self.firsts, self.of_span = firsts[order], order.argsort()[of_span]
        self.articles, self.strings = articles[self.firsts], strings[self.firsts]
        self.ruled_out, self.counts = spans.ruled_out[self.firsts], np.bincount(self.of_span)
        self.starts, self.stops = byte_bounds(features, spans.firsts, spans.ends)
        self._spelling = spelling_features(self.texts, self.usage)
        usually = self._spelling["corpus tagged"][strings]
        has_marks &= (usually == 0) | (usually > SELDOM_TAGGED)  # siCtrl is no gene's knockdown
        self.confidence = np.maximum(spans.tagged + spans.extends, _MARKED * has_marks)  # in each span
        self.tagged = self.highest(self.confidence) * (self.ruled_out < 0)
        self.hashes: U32 = name_hashes(self.texts)[self.strings]

    def __len__(self) -> int:
        return len(self.articles)

    def mean(self, values: NDArray[Any]) -> F64:
        """The mean of some values over each name's mentions."""
        return np.bincount(self.of_span, values, len(self)) / self.counts

    def highest(self, values: NDArray[Any], least: float = 0) -> F64:
        """The highest of some values over each name's mentions."""
        return group_max(self.of_span, values, len(self), least)

    def sections(self, offsets: NDArray[Any]) -> I64:
        """The number of the kind of section that each byte offset is in."""
        starts, kinds = self.batch.sections
        return np.array(list(map(SECTIONS.index, kinds)))[range_of(np.array(starts), offsets)]

    @cached_property
    def _longest(self) -> I64:
        """Two rows, with the longest span that starts at each token and the longest that ends there, or -1."""
        spans, longest = self.spans, np.full((2, len(self.token_features.tokens) + 2), -1)
        usable = np.flatnonzero(spans.ruled_out < 0)[::-1]  # spans are in order, so the longest is written last
        longest[0, spans.firsts[usable]] = longest[1, spans.ends[usable]] = usable
        return longest

    def appositions(self) -> tuple[I64, I64]:
        """The pairs of names that stand as `one (other)`, whatever their letters."""
        (starting, ending), strings = self._longest, self.token_features.strings
        first_bytes = np.append(strings.first_bytes.take(strings.of_token), 0)
        brackets = np.flatnonzero(first_bytes == ord("("))
        before, within = ending[brackets], starting[brackets + 1]
        before, within = (each[(before >= 0) & (within >= 0)] for each in (before, within))
        closed = first_bytes[self.spans.ends[within]] == ord(")")
        return self.of_span[before[closed]], self.of_span[within[closed]]

    def definition_heads(self) -> U32:
        """A hash of the last word of each definition, under which a usage has how its short forms are used."""
        (_, _, firsts, ends), tokens = self.definitions, self.token_features.tokens
        bounds = zip(tokens.starts[firsts].tolist(), tokens.ends[ends - 1].tolist(), strict=True)
        texts = (self.batch.words.utf8[start:stop].decode().lower() for start, stop in bounds)
        return text_hashes("(" + "".join(_WORD.findall(text)[-1:]).removesuffix("s") for text in texts)

    @cached_property
    def definitions(self) -> Definitions:
        """The first definition of each name that is a short form."""
        (firsts, ends, short_firsts, short_ends), spans = self.token_features.definitions, self.spans
        starting, ending = self._longest
        shorts, longs = starting[short_firsts], ending[ends]
        found = np.flatnonzero(shorts >= 0)
        found = found[spans.ends[shorts[found]] >= short_ends[found] - 1]
        found = found[best_of_each(self.of_span[shorts[found]], -found)]
        shorts, longs, firsts, ends = shorts[found], longs[found], firsts[found], ends[found]
        # A name that lacks the first words is the long form only if the short one has a prefix for them, as hGH has.
        has_prefix = np.array([spans.texts[each][0].islower() for each in spans.strings[shorts].tolist()], bool)
        most = 2 * (ends - spans.firsts[longs]) > ends - firsts
        whole = (longs >= 0) & np.where(has_prefix, most, spans.firsts[longs] <= firsts)
        firsts = np.where(whole, np.minimum(firsts, spans.firsts[longs]), firsts)
        return Definitions(self.of_span[shorts], np.where(whole, self.of_span[longs], -1), firsts, ends)

    def definition_features(self) -> Features:
        """Whether a name is defined, and whether the tagger takes its other half for a protein."""
        (shorts, longs, firsts, ends), spans = self.definitions, self.spans
        by_token = tagged_by_token(spans, len(self.token_features.tokens))
        definition, token = spread(firsts, ends)
        is_short, is_long, covered, head, other_half, usual_head, plain = np.zeros((7, len(self)))
        usual_head[shorts] = self.usage.of_spellings(self.definition_heads())["corpus tagged"]
        # Letters also fit by chance, but then mostly across a clause, or in a phrase that has the short form in it.
        lengths = np.array([len(self.texts[each]) for each in self.strings[shorts].tolist()])
        strings = self.token_features.strings
        own_word = strings.of_token[spans.firsts[self.firsts[shorts]]]
        repeats = np.bincount(definition, strings.of_token[token] == own_word[definition], len(shorts))
        words = np.diff(self.token_features.unit_of_token[np.array([firsts, ends - 1])], axis=0)[0] + 1
        plain[shorts] = (words <= lengths + 1) & (repeats == 0)
        is_short[shorts], head[shorts] = 1, by_token[ends - 1]
        covered[shorts] = np.bincount(definition, by_token[token], len(shorts)) / (ends - firsts)
        is_long[longs[longs >= 0]], other_half[longs[longs >= 0]] = 1, self.tagged[shorts[longs >= 0]]
        return {
            "is short form": is_short,
            "is long form": is_long,
            "long form tagged": covered,
            "long form's head tagged": head,
            "short form tagged": other_half,
            "corpus tagged after this head": usual_head,
            "plainly defined": plain,
        }

    def features(self) -> Features:
        """Every feature of each name that does not depend on its genes."""
        spans, tokens, strings = self.spans, self.token_features, self.token_features.strings
        first_bytes = np.append(strings.first_bytes.take(strings.of_token), 0)
        first_bytes[tokens.tokens.sentences] = 0
        sections, sure = self.sections(self.starts), np.bincount(self.articles, self.tagged > 0.8)
        first_word = strings.of_token[spans.firsts[self.firsts]]
        _, same_name = np.unique(self.articles << 32 | self.hashes, return_inverse=True)
        features = {
            "tagged": self.tagged,
            "share tagged": self.mean(self.confidence > 0),
            "extends": self.mean(spans.extends),
            "other spellings tagged": group_max(same_name, self.tagged, len(self))[same_name],
            "covered": self.mean(spans.covered),
            "mentions": self.counts,
            "in list": self.mean(spans.in_list),
            "starts in a word": self.mean(tokens.word_edges[spans.firsts] & STARTS_WORD == 0),
            "ends in a word": self.mean(tokens.word_edges[spans.ends - 1] & ENDS_WORD == 0),
            "number follows": self.mean((first_bytes[spans.ends] >= ord("0")) & (first_bytes[spans.ends] <= ord("9"))),
            "in methods": self.mean(sections == SECTIONS.index("methods")),
            "article's other names": (sure[self.articles] - (self.tagged > 0.8)).clip(max=10),
            **{f"first token's {fact}": tokens.columns[fact][first_word] for fact in _WORD_FACTS},
        }
        for name, model in (("abbreviations", AGAINST_ABBREVIATIONS), ("words", AGAINST_WORDS)):
            features[f"mean context against {name}"] = self.mean(self.contexts[:, model])
            features[f"best context against {name}"] = self.highest(self.contexts[:, model], -20)
        features |= {name: each[self.strings] for name, each in self._spelling.items()}
        usual = np.where(features["corpus context"] > 0, (features["corpus context"] - 16.0) * 8 / 30, 0)
        features["context beside usual"] = features["mean context against abbreviations"] - usual
        return features | self.definition_features()
