"""Names to offer: completions of one that is being typed, and spellings to try when a search finds nothing."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from string import ascii_lowercase, digits

import numpy as np

from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.linking.usage import text_hashes
from protdex.lookup.linking.verdict import FIRST_SET_ASIDE
from protdex.lookup.mentions.store import StoredMentions
from protdex.lookup.search.recent import remembered
from protdex.lookup.search.search import Search

_MOST_TRIED = 25  # searches


def _protein_names(snapshot: Snapshot, stores: Sequence[StoredMentions]) -> list[tuple[str, str, int]]:
    """Each name in lower case and as written, with its mentions in shown articles; sorted."""
    counts = Counter[str]()
    for store, (_, ranges) in zip(stores, snapshot.parts, strict=True):
        rows = (store.reasons < FIRST_SET_ASIDE) & (ranges.hidden[store.articles] == 0)
        totals = np.bincount(store.forms[rows], np.diff(store.arrays["starts"])[rows])
        counts.update({store.form(form): int(totals[form]) for form in np.flatnonzero(totals).tolist()})
    return sorted((name.lower(), name, count) for name, count in counts.items())


def completions(snapshot: Snapshot, stores: Sequence[StoredMentions], start: str, most: int = 10) -> list[str]:
    """The index's protein names that start so, in any case, most mentioned first."""
    names, start = remembered(snapshot, completions, lambda: _protein_names(snapshot, stores)), start.lower()
    fitting = names[bisect_left(names, (start,)) : bisect_left(names, (start + "\U0010ffff",))]
    return [name for _, name, _ in nlargest(most, fitting, key=lambda each: each[2])]


def _one_edit_away(key: str) -> Iterator[str]:
    for at in range(len(key) + 1):
        head, tail = key[:at], key[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in ascii_lowercase + digits for rest in (tail, tail[1:]))


def suggestions(search: Search, most: int = 5) -> list[str]:
    """Protein names that are the query in another case, or one slip away from it, and that have hits."""
    key, table, counts = gene_key(search.query), search.known.table, Counter[str]()
    near = {key, *_one_edit_away(key[:60])} - {""}
    for store in search.stores:
        counts.update(map(store.form, store.forms[store.named(text_hashes(near))].tolist()))
    names = [name for name, _ in counts.most_common()]
    for gene in table.with_keys(near):
        if any(len(store.counted_for(np.array([table.groups[gene]]))) for store in search.stores):
            names += [name for name in table.gene(gene).names if gene_key(name) in near]
    offered: dict[object, tuple[bool, int, str]] = {}
    for name in list(dict.fromkeys(name for name in names if name != search.query))[:_MOST_TRIED]:
        if len(its := replace(search, query=name, options=search.options | {"strict": False})):
            protein = gene_key(name) if its.meaning.gene is None else its.meaning.gene
            offered.setdefault(protein, (gene_key(name) != key, -len(its), name))
    return [name for *_, name in sorted(offered.values())[:most]]
