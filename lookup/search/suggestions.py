"""Names to offer: completions of one that is being typed, and spellings to try when a search finds nothing."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from string import ascii_lowercase, digits

import numpy as np

from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.linking.usage import text_hashes
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.recent import remembered
from protdex.lookup.search.search import Search, searches_of
from protdex.lookup.stored.index_mentions import IndexMentions

_MOST_TRIED = 25  # searches


def _protein_names(mentions: IndexMentions) -> list[tuple[str, str, int]]:
    """Each name in lower case and as written, with its mentions in shown articles; sorted."""
    counts, rows = Counter[str](), mentions.proteins(mentions.all_rows())
    codes, which = np.unique(mentions.form_codes(rows), return_inverse=True)
    for code, count in zip(codes.tolist(), np.bincount(which, mentions.column("counts", rows)).tolist(), strict=True):
        counts[mentions.form(code)] += int(count)
    return sorted((name.lower(), name, count) for name, count in counts.items())


def completions(mentions: IndexMentions, start: str, most: int = 10) -> list[str]:
    """The index's protein names that start so, in any case, most mentioned first."""
    names = remembered(mentions.snapshot, (completions, mentions.key), lambda: _protein_names(mentions))
    start = start.lower()
    fitting = names[bisect_left(names, (start,)) : bisect_left(names, (start + "\U0010ffff",))]
    return [name for _, name, _ in nlargest(most, fitting, key=lambda each: each[2])]


def _one_edit_away(key: str) -> Iterator[str]:
    for at in range(len(key) + 1):
        head, tail = key[:at], key[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in ascii_lowercase + digits for rest in (tail, tail[1:]))


def suggestions(search: Search, most: int = 5) -> list[str]:
    """Protein names that are the query in another case, or one slip away from it, and that have hits."""
    key, table, mentions = gene_key(search.query), search.batch.known.table, search.batch.mentions
    near = {key, *_one_edit_away(key[:60])} - {""}
    counts = Counter(
        map(mentions.form, mentions.form_codes(mentions.proteins(mentions.named(text_hashes(near)))).tolist())
    )
    names, genes = [name for name, _ in counts.most_common()], np.array(table.with_keys(near), np.int64)
    for gene in genes[np.unique(mentions.counted_for(table.groups[genes]).queries)].tolist():
        names += [name for name in table.gene(gene).names if gene_key(name) in near]
    tried = list(dict.fromkeys(name for name in names if name != search.query))[:_MOST_TRIED]
    offered: dict[object, tuple[bool, int, str]] = {}
    for its in filter(len, searches_of(QueryBatch(search.snapshot, tried, search.options | {"strict": False}))):
        protein = gene_key(its.query) if its.meaning.gene is None else its.meaning.gene
        offered.setdefault(protein, (gene_key(its.query) != key, -len(its), its.query))
    return [name for *_, name in sorted(offered.values())[:most]]
