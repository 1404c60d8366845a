"""The features of the tagger's second pass, which judges each name once for its article."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import F32, F64, I64
from protdex.lookup.tagger.background import (
    ALIAS,
    ENDS_NAME,
    ENDS_WORD,
    FAMILY,
    KIND_SHIFT,
    LONG_NAME,
    STARTS_NAME,
    STARTS_WORD,
    SYMBOL,
)
from protdex.lookup.tagger.candidates import Candidates
from protdex.lookup.tagger.lattice import name_probabilities
from protdex.lookup.tagger.token_features import TokenFeatures

Features = dict[str, NDArray[Any]]  # a value for each name, by feature

_WORD_FACTS = ("likeness", "any_likeness", "articles", "contexts", "any_english")


def _logit(probabilities: NDArray[Any]) -> F64:
    return np.asarray(np.log((probabilities + 0.002) / (1.002 - probabilities)))


def _first_pass(found: Candidates, covered: F64, best: F64) -> Features:
    """What the first pass says of a name's mentions. `covered` is each one's mean probability of being in a name."""
    return {
        "log odds of tokens": _logit(found.mean(covered)),
        "log odds of exact spans": _logit(found.mean(found.probabilities)),
        "mean log odds of mentions": found.mean(_logit(covered)),
        "log odds of best mention": _logit(best),
        "share of likely mentions": found.mean(covered > 0.5),
        "log mentions": np.log(found.counts),
        "is mentioned once": found.counts == 1,
        "log expected mentions": np.log1p(np.bincount(found.names, covered)),
    }


def _spelling(found: Candidates, inside: F64) -> Features:
    """How a name is written, and whether the nomenclature has it."""
    features, starts, ends = found.token_features, found.starts[found.firsts], found.ends[found.firsts]
    size = (features.tokens.ends[ends - 1] - features.tokens.starts[starts]).astype(np.int64)
    first_bytes = features.strings.first_bytes.take(features.strings.of_token)
    open_brackets = np.append(0, np.cumsum((first_bytes == ord("(")).astype(np.int64) - (first_bytes == ord(")"))))
    starts_inside = features.word_edges[found.starts] & STARTS_WORD == 0
    first_marks, last_marks = features.name_marks[starts], features.name_marks[ends - 1]
    listed = (first_marks >> KIND_SHIFT) * (first_marks & STARTS_NAME > 0) * (last_marks & ENDS_NAME)
    return {
        "log bytes": np.log(size),
        "is a number or a letter": found.are_fragments(),
        "has two bytes": size == 2,
        "log words": np.log(features.unit_of_token[ends - 1] - features.unit_of_token[starts] + 1),
        "log tokens": np.log(ends - starts),
        "starts inside a word": found.mean(starts_inside),
        "ends inside a word": found.mean(features.word_edges[found.ends - 1] & ENDS_WORD == 0),
        "follows a name in its word": found.mean(inside[found.starts - 1] * starts_inside),
        "has an unpaired bracket": open_brackets[ends] != open_brackets[starts],
        "first token is lower case": first_bytes[starts] >= ord("a"),
        "first token is a number or mark": first_bytes[starts] <= ord("9"),
        "last token is lower case": first_bytes[ends - 1] >= ord("a"),
        "last token is a number or mark": first_bytes[ends - 1] <= ord("9"),
        "is a listed symbol": listed & SYMBOL > 0,
        "is a listed alias": listed & ALIAS > 0,
        "is a listed long name": listed & LONG_NAME > 0,
        "is a listed family": listed & FAMILY > 0,
    }


def _similar_names(found: Candidates, column: str, log_odds: F64) -> Features:
    """The article's other names that are equal to each in a column, as Cdc42 and Cdc25 are in `stem`."""
    of_token = found.token_features.columns[column].take(found.token_features.strings.of_token)
    hashes = found.hashes(of_token, found.starts[found.firsts], found.ends[found.firsts])
    _, groups = np.unique(hashes, return_inverse=True)
    others = np.bincount(groups)[groups] - 1
    return {
        f"log odds of names with its {column}": (np.bincount(groups, log_odds)[groups] - log_odds) / (others + 0.5),
        f"log names with its {column}": np.log1p(others),
    }


def _definitions(found: Candidates, inside: F64, log_odds: F64) -> Features:
    """What its long form says of an abbreviation, and its abbreviation of a long form."""
    long_starts, long_ends, short_starts, _ = found.token_features.definitions
    is_short, of_long_form, of_head, is_long, of_short_form = np.zeros((5, len(found.counts)))
    if len(found.starts):
        shorts = np.minimum(np.searchsorted(found.starts, short_starts), len(found.starts) - 1)
        longs = np.minimum(np.searchsorted(found.ends, long_ends), len(found.ends) - 1)
        has_short, has_long = found.starts[shorts] == short_starts, found.ends[longs] == long_ends
        sums = np.append(0, np.cumsum(inside))
        covered = (sums[long_ends] - sums[long_starts]) / np.maximum(long_ends - long_starts, 1)
        names = found.names[shorts[has_short]]
        is_short[names], of_long_form[names] = 1, _logit(covered)[has_short]
        of_head[names] = _logit(inside[long_ends - 1])[has_short]
        names = found.names[longs[has_long]]
        is_long[names], of_short_form[names] = 1, np.where(has_short, log_odds[found.names[shorts]], -5)[has_long]
    return {
        "is a short form": is_short,
        "log odds of its long form": of_long_form,
        "log odds of its long form's head": of_head,
        "is a long form": is_long,
        "log odds of its short form": of_short_form,
    }


def _article(found: Candidates, best: F64) -> Features:
    """How long a name's article is, and how rich in names."""
    starts = found.token_features.tokens.articles
    articles = range_of(starts, found.starts[found.firsts])
    likely = np.log(np.bincount(articles, best > 0.5) + 1) - np.log(np.bincount(articles) + 3)
    return {
        "log share of likely names in article": likely[articles],
        "log tokens in article": np.log(np.clip(np.diff(starts), 200, 5000))[articles],
    }


def _word(features: TokenFeatures, which: str, tokens: I64) -> Features:
    """How the background corpus uses the words that some tokens are in."""
    words = features.strings.of_unit[features.unit_of_token[tokens]]
    facts = {f"{which} word's {fact}": features.columns[fact][words] for fact in _WORD_FACTS}
    return facts | {f"{which} word is unseen": features.columns["articles"][words] == 0}


def name_features(found: Candidates) -> Features:
    """Every feature of each candidate name.

    A model stores the names of those that it takes. One that lists none takes the first so many, so new ones go last.
    """
    inside = name_probabilities(found.lattice)
    sums, best = np.append(0, np.cumsum(inside)), np.zeros(len(found.counts))
    covered = (sums[found.ends] - sums[found.starts]) / (found.ends - found.starts)
    np.maximum.at(best, found.names, covered)
    first_pass = _first_pass(found, covered, best)
    log_odds = first_pass["log odds of tokens"]
    return {
        **first_pass,
        **_spelling(found, inside),
        **_similar_names(found, "lower", log_odds),
        **_similar_names(found, "stem", log_odds),
        **_similar_names(found, "pattern", log_odds),
        **_definitions(found, inside, log_odds),
        **_article(found, best),
        **_word(found.token_features, "first", found.starts[found.firsts]),
        **_word(found.token_features, "last", found.ends[found.firsts] - 1),
    }


def feature_matrix(features: Features, wanted: Sequence[str]) -> F32:
    """Some features as a row for each name."""
    return np.array([features[name] for name in wanted], np.float32).T
