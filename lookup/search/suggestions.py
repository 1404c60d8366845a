"""StringShapes to try when a search finds nothing."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase, digits

import numpy as np

from protdex.indexer.text.words import CASELESS_FROM, word_key
from protdex.lookup.genes.thesaurus import checksum
from protdex.lookup.search.search import Search
from protdex.lookup.spelling.keys import name_key
from protdex.lookup.spelling.variants import NamePattern


def _one_edit_away(key: str) -> Iterator[str]:
    for at in range(len(key) + 1):
        head, tail = key[:at], key[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in ascii_lowercase + digits for rest in (tail, tail[1:]))


def suggestions(search: Search, most: int = 5) -> list[str]:
    """Words of the index that are the query in another case, or one slip away from it. Known proteins come first."""
    key, counts = NamePattern(search.query).latin, Counter[str]()
    near = np.array([checksum(each) for each in {key, *_one_edit_away(key[:40])} if each], np.uint32)
    for form_index in search.form_indexes:
        keys, entries = form_index.arrays["keys"], form_index.arrays["words"]
        spans = zip(keys.searchsorted(near).tolist(), keys.searchsorted(near, "right").tolist(), strict=True)
        starts, vocabulary = form_index.segment.postings.starts, form_index.segment.vocabulary
        for word in {entry >> 3 for first, end in spans for entry in entries[first:end].tolist() if entry & 3 == 3}:
            counts[vocabulary.strings(np.array([word]))[0]] += int(starts[word + 1] - starts[word])
    counts.pop(word_key(search.query), None)
    known = {
        word: [name for names in search.resolver.thesaurus.named(name_key(word)).values() for name in names]
        for word in counts
    }
    words = sorted(counts, key=lambda word: (not known[word], name_key(word) != key, -counts[word], word))[:most]
    return [known[word][0] if known[word] and len(word) >= CASELESS_FROM else word for word in words]
