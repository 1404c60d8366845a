"""Shipped word lists that names are filtered against: Webster's 1913 headwords, modern English, and species."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.types import I64
from protdex.lookup.shipped import LEXICON, open_shipped

WordList = Literal["webster", "english", "species"]
LEXICON_KIND = ("lexicon", 1)


def hashes(entries: Iterable[str]) -> I64:
    """The 40-bit hash of each entry. A list stores the gaps between them, and errs once in a million look-ups."""
    digests = b"".join([hashlib.blake2s(each.encode(errors="replace"), digest_size=8).digest() for each in entries])
    return np.frombuffer(digests, np.int64) & (1 << 40) - 1


@cache
def _members(word_list: WordList) -> I64:
    return np.cumsum(open_shipped(LEXICON, *LEXICON_KIND).arrays[word_list])


def listed(word_list: WordList, entries: Iterable[str]) -> NDArray[np.bool_]:
    """Whether each entry is on a list. The lists are in lower case."""
    members, wanted = _members(word_list), hashes(entries)
    return np.asarray(members[np.searchsorted(members, wanted) % len(members)] == wanted)


def is_ordinary(word_list: WordList, names: Iterable[str]) -> NDArray[np.bool_]:
    """Whether each name is an entry as prose writes it: `kit` and `Kit` are the word "kit", and `KIT` is not."""
    return listed(word_list, (name[:1].lower() + name[1:] for name in names))
