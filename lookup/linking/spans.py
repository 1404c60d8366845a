"""The spans of a batch that may be protein names: the tagger's, and the known names that it passed over."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.ranges import best_of_each, group_max, pack_pairs, pick_rows, range_of, spread
from protdex.indexer.native.types import F64, I64, U8
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.name_filter import filter_of, possible_names
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.spelling.affixes import MAY_HAVE_MARKS
from protdex.lookup.spelling.lists import listed_with
from protdex.lookup.tagger.background import STARTS_WORD
from protdex.lookup.tagger.interface import TaggedSpans
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.lookup.tagger.token_shapes import spell

_EVERYDAY = 13  # the background's `articles` for a word in four articles of five
_NO_PROSE = {
    Reason.IN_ADDRESS: (
        rb"://[^\s)]+",
        rb"\.(?:com|org|net|edu|gov|io)/[^\s)]+",
        rb"www\.[^\s)]+",
        rb"doi[:.] ?[^\s)]+",
        rb"@[\w.-]+\.[a-z]{2,3}\b",
    ),
    Reason.AUTHOR: (rb" et al\b",),
}
# A listed name may have a comma, as "actin, beta" does, but not after a symbol or before a letter: "Sox9, a factor".
_JOINS_CLAUSES = re.compile(r": |^\S*[A-Z\d], |, \w\w?$")
_CODON = re.compile(r"[ACGTU]{3}")
_BESIDE_CODON = re.compile(rb"(?:^|\b)[ACGTU]{3}[ -][ACGTU]{3}\b")


class Spans(NamedTuple):
    """Span i is the tokens from firsts[i] to ends[i], and stands for the name texts[strings[i]]. Spans may overlap."""

    firsts: I64
    ends: I64
    strings: I64
    tagged: F64  # the tagger's confidence in this very span, or 0
    covered: F64  # its confidence in a longer span around this one, or 0
    extends: F64  # its confidence in the beginning of this span, if the whole is a listed name, or 0
    in_list: NDArray[np.bool_]  # the span is a whole list, of which the name is one member
    ruled_out: I64  # the number of a `Reason` why it is no name whatever a model says, or -1
    texts: list[str]

    def only(self, kept: NDArray[Any]) -> Self:
        """The spans that a mask or some numbers pick."""
        return pick_rows(self, kept)


@kernel
def _hash_bytes(text: U8, starts: I64, ends: I64, hashes: I64) -> int:
    for span in range(len(starts)):
        mixed = 0
        for byte in text[starts[span] : ends[span]]:
            mixed = (mixed ^ mixed >> 29 ^ byte) * 0x2545F4914F6CDD1D
        hashes[span] = mixed
    return 0


def byte_bounds(features: TokenFeatures, firsts: I64, ends: I64) -> tuple[I64, I64]:
    """Spans of tokens as byte offsets."""
    return features.tokens.starts[firsts].astype(np.int64), features.tokens.ends[ends - 1].astype(np.int64)


def plain_spans(firsts: I64, ends: I64, strings: I64, tagged: F64, texts: list[str]) -> Spans:
    """Spans of which nothing is known but the tagger's confidence."""
    count = len(firsts)
    blank = np.zeros(count), np.zeros(count), np.zeros(count, bool), np.full(count, -1)
    return Spans(firsts, ends, strings, tagged, *blank, texts)


def _spans(features: TokenFeatures, firsts: I64, ends: I64, tagged: F64) -> Spans:
    (starts, stops), words, hashes = (
        byte_bounds(features, firsts, ends),
        features.tokens.batch.words,
        np.empty_like(ends),
    )
    _hash_bytes(words.text, starts, stops, hashes)
    _, examples, which = np.unique(hashes, return_index=True, return_inverse=True)
    numbers: dict[str, int] = {}
    bounds = zip(starts[examples].tolist(), stops[examples].tolist(), strict=True)
    strings = [numbers.setdefault(" ".join(words.utf8[a:b].decode().split()), len(numbers)) for a, b in bounds]
    return plain_spans(firsts, ends, np.array(strings, np.int64)[which], tagged, list(numbers))


def _in_tokens(features: TokenFeatures, tagged: TaggedSpans) -> tuple[I64, I64, F64]:
    """Confidence is rounded, since its last digits depend on which articles share a batch."""
    tokens = features.tokens
    firsts, ends = np.searchsorted(tokens.ends, tagged.starts, "right"), np.searchsorted(tokens.starts, tagged.ends)
    return firsts, ends, tagged.confidence.astype(np.float64).round(3)


def tagged_spans(features: TokenFeatures, tagged: TaggedSpans) -> Spans:
    """A tagger's spans as they are."""
    return _spans(features, *_in_tokens(features, tagged))


def _run_starts(features: TokenFeatures) -> I64:
    """The first token of each run of letters and digits. An English word is a run of its own: `LC3puncta` has two."""
    columns, strings = features.columns, features.strings
    is_word = (columns["english"] == 1) & (columns["length"] > 3)
    apart = ((strings.powers == 1) | is_word).take(strings.of_token)
    return np.append(np.flatnonzero((features.word_edges & STARTS_WORD > 0) | apart | np.roll(apart, 1)), len(apart))


def _marked_words(features: TokenFeatures) -> tuple[I64, I64]:
    """The words that may be a name with the marks of a reagent or an allele, as pERK and rad52Δ are."""
    keys, strings, columns = features.strings.keys, features.strings, features.columns
    utf8, marked = keys.text.tobytes(), np.zeros(len(strings), bool)
    odd = np.flatnonzero((columns["any_english"] == 0) & (columns["length"] > 3))
    bounds = zip(keys.starts[odd].tolist(), keys.ends[odd].tolist(), strict=True)
    marked[odd] = [bool(MAY_HAVE_MARKS.match(utf8[start:end].decode())) for start, end in bounds]
    units = np.flatnonzero(marked.take(strings.of_unit))
    return features.tokens.units[units], features.tokens.units[units + 1]


def _sums(values: NDArray[Any], firsts: I64, ends: I64) -> I64:
    totals = np.append(0, np.cumsum(values))
    return np.asarray(totals[ends] - totals[firsts])


def are_plain_words(features: TokenFeatures, firsts: I64, ends: I64) -> NDArray[np.bool_]:
    """Whether each span is one English word as prose writes it, perhaps with numbers: `period`, or `and 1`."""
    columns, strings, first = features.columns, features.strings, features.strings.of_token[firsts]
    has_letters = ((strings.powers != 1) & (strings.first_bytes > ord("9"))).take(strings.of_token)
    opens_sentence = np.isin(firsts, features.tokens.sentences)
    is_title = (columns["shape"][first] == spell(["Aa"]).columns["shape"][0]) & opens_sentence
    as_prose = (columns["cased"][first] == columns["lower"][first]) | is_title
    whole_word = (ends == firsts + 1) | (features.word_edges[firsts] == 3)
    is_english = (columns["english"][first] == 1) | (columns["any_english"][first] == 1)
    return np.asarray(as_prose & whole_word & is_english & (_sums(has_letters, firsts, ends) == 1))


def _holders(spans: Spans, holding: NDArray[np.bool_]) -> I64:
    """For each span, the number of a longer one around it among those that are `holding`, or -1."""
    numbers = np.flatnonzero(holding)
    if not len(numbers):
        return np.full(len(holding), -1)
    numbers = numbers[np.lexsort((spans.ends[numbers], spans.firsts[numbers]))]
    reach = np.maximum.accumulate(pack_pairs(spans.ends[numbers], len(numbers) - np.arange(len(numbers))))
    furthest = numbers[len(numbers) - (reach & 0xFFFFFFFF)]  # of the spans that start no later
    before = range_of(spans.firsts[numbers], spans.firsts)
    holder = furthest[before]
    holds = (before >= 0) & (spans.ends[holder] >= spans.ends)
    return np.where(holds & (spans.ends[holder] - spans.firsts[holder] > spans.ends - spans.firsts), holder, -1)


def _lists(features: TokenFeatures, spans: Spans) -> Iterator[tuple[int, int, list[str]]]:
    """The first token, the end and the members of each list that starts with a span."""
    tokens, of_token = features.tokens, features.strings.of_token
    first_bytes, last_lengths = (
        features.strings.first_bytes.take(of_token),
        features.columns["length"][of_token[spans.ends - 1]],
    )
    mark, after_mark = (first_bytes.take(spans.ends + step, mode="clip") for step in (0, 1))
    goes_on_in_words = np.isin(mark, list(b",ao")) & np.isin(after_mark, list(b"-0123456789abg")) & (last_lengths < 6)
    _, stops = byte_bounds(features, spans.firsts, spans.ends)
    sentence_ends = tokens.sentences[range_of(tokens.sentences, spans.firsts) + 1]
    for span in np.flatnonzero(((mark == ord("/")) | goes_on_in_words) & (spans.ends - spans.firsts > 1)).tolist():
        name, following = spans.texts[spans.strings[span]], tokens.batch.words.utf8[stops[span] : stops[span] + 40]
        others, rest = listed_with(name, following.decode(errors="ignore"))
        if (
            others
            and (end := int(tokens.starts.searchsorted(np.uint32(stops[span] + len(rest.encode())))))
            <= sentence_ends[span]
        ):
            yield int(spans.firsts[span]), end, [name, *others]


def tagged_by_token(spans: Spans, tokens: int) -> F64:
    """The tagger's confidence in the span that each token is in."""
    span, token = spread(spans.firsts, spans.ends)
    return group_max(token, spans.tagged[span], tokens)


def _with_lists(features: TokenFeatures, spans: Spans, known: KnownNames) -> Spans:
    """The spans with one for each member of a list, in place of whatever lay within the list."""
    lists, numbers = list(_lists(features, spans)), {text: number for number, text in enumerate(spans.texts)}
    listed = iter(known.are_listed([name for *_, names in lists for name in names])[0].tolist())
    rows, taken = [], np.zeros(len(features.tokens), bool)
    for first, end, names in lists:  # the longest beginning of a list comes first
        members = dict.fromkeys([name for name in names if next(listed)])
        if len(members) > 1 and not taken[end - 1]:
            taken[first:end] = True
            rows += [(first, end, numbers.setdefault(name, len(numbers))) for name in members]
    firsts, ends, strings = np.array(rows, np.int64).reshape(-1, 3).T
    tagged, count = tagged_by_token(spans, len(taken))[firsts], len(rows)
    added = firsts, ends, strings, tagged, *np.zeros((2, count)), np.ones(count, bool), np.full(count, -1)
    others = spans.only(_sums(taken, spans.firsts, spans.ends) < spans.ends - spans.firsts)
    return Spans._make([*map(np.append, others[:-1], added), list(numbers)])


def _ruled_out(features: TokenFeatures, spans: Spans) -> I64:
    """Spans in addresses, authors' names, sequences and numbers."""
    (starts, stops), utf8 = byte_bounds(features, spans.firsts, spans.ends), features.tokens.batch.words.utf8
    reasons = spans.ruled_out.copy()
    for reason, patterns in _NO_PROSE.items():
        for pattern in patterns:
            zones = np.array([(-1, -1), *(found.span() for found in re.finditer(pattern, utf8))])
            reasons[stops <= zones[range_of(zones[:, 0], stops), 1]] = reason.number
    around = features.tokens.batch.words.text.take(stops + np.arange(-1, 2)[:, None], mode="clip")
    is_digit = (around >= ord("0")) & (around <= ord("9"))
    reasons[is_digit[0] & (around[1] == ord(".")) & is_digit[2]] = Reason.INSIDE_LONGER.number  # Cav2 of Cav2.3
    is_codon = np.array([len(text) == 3 and bool(_CODON.fullmatch(text)) for text in spans.texts], bool)
    for span in np.flatnonzero(is_codon[spans.strings]).tolist():
        if _BESIDE_CODON.search(utf8[max(starts[span] - 5, 0) : stops[span] + 5]):
            reasons[span] = Reason.IN_SEQUENCE.number
    return reasons


def _extended(spans: Spans, listed: NDArray[np.bool_]) -> F64:
    """The tagger often stops short of a name's last words, as at `IGF-I` in `IGF-I receptor`."""
    starts, which = np.unique(spans.firsts, return_inverse=True)
    tagged_ends = group_max(which, spans.ends * (spans.tagged > 0), len(starts))[which]
    goes_on = listed & (spans.ends > tagged_ends) & _ends_in_word(spans)
    return group_max(which, spans.tagged, len(starts))[which] * goes_on


def possible_spans(features: TokenFeatures, tagged: TaggedSpans, known: KnownNames, nested: bool = False) -> Spans:
    """Every span worth a verdict, by first token and then longest first. With `nested`, also names within others."""
    runs, (firsts, ends, confidence) = _run_starts(features), _in_tokens(features, tagged)
    firsts, ends = runs[range_of(runs, firsts)], runs[np.searchsorted(runs, ends)]
    known_firsts, known_ends = possible_names(features, filter_of(known.table))
    everyday = features.columns["any_articles"][features.strings.of_token[known_firsts]] >= _EVERYDAY
    everyday &= are_plain_words(features, known_firsts, known_ends)
    marked_firsts, marked_ends = _marked_words(features)
    firsts = np.concatenate([firsts, marked_firsts, known_firsts[~everyday]])
    ends = np.concatenate([ends, marked_ends, known_ends[~everyday]])
    loosely = np.arange(len(firsts)) < len(confidence) + len(marked_firsts)
    confidence = np.pad(confidence, (0, len(firsts) - len(confidence)))
    _, distinct = np.unique(pack_pairs(firsts, len(features.tokens) - ends), return_inverse=True)
    chosen = best_of_each(distinct, confidence + loosely)
    spans, loosely = _spans(features, firsts[chosen], ends[chosen], confidence[chosen]), loosely[chosen]
    somehow, as_written = known.are_listed(spans.texts)
    listed = np.where(loosely, somehow[spans.strings], as_written[spans.strings])
    joins_clauses = np.array([bool(_JOINS_CLAUSES.search(text)) for text in spans.texts], bool)[spans.strings]
    spans = _with_lists(features, spans.only((listed | (spans.tagged > 0)) & ~joins_clauses), known)
    listed, around = spans.in_list | somehow.take(spans.strings, mode="clip"), _holders(spans, spans.tagged > 0)
    spans = spans._replace(covered=np.where(around < 0, 0, spans.tagged[around]), ruled_out=_ruled_out(features, spans))
    spans = spans._replace(extends=_extended(spans, as_written.take(spans.strings, mode="clip") & ~spans.in_list))
    if not nested:
        # The tagger's "p53-binding protein 3" holds p53 though no table has it, and its "kinase Cdk1" does not.
        words_after = features.unit_of_token[spans.ends[around] - 1] - features.unit_of_token[spans.ends - 1]
        inside = (_holders(spans, listed) >= 0) | (
            (spans.covered > 0.5) & (words_after > 0) & _ends_in_word(spans)[around]
        )
        spans.ruled_out[inside & (spans.tagged == 0) & (spans.ruled_out < 0)] = Reason.INSIDE_LONGER.number
    return spans.only(np.lexsort((-spans.ends, spans.firsts)))


def _ends_in_word(spans: Spans) -> NDArray[np.bool_]:
    """Whether each span goes on in words after its first, and not only in more symbols, as `JAK2/STAT3` does."""
    return np.array([bool(re.search(r" [a-z]{3}", text)) for text in spans.texts], bool)[spans.strings]
