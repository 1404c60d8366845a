"""Names to offer: completions of one that is being typed, and spellings to try when a search finds nothing."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from string import ascii_lowercase, digits

import numpy as np

from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.linking.usage import text_hashes
from protdex.lookup.search.filters import FILTERS, as_list
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.recent import remembered
from protdex.lookup.search.search import Search, searches_of
from protdex.lookup.spelling.keys import lettered, loose
from protdex.lookup.spelling.word_lists import listed
from protdex.lookup.stored.index_mentions import IndexMentions

_MOST_TRIED = 25  # searches
_LONGEST = 60  # characters that may have a slip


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
    near = {key, *_one_edit_away(key[:_LONGEST])}
    # A slip may be in a Greek letter's name, which the key has as one letter.
    near = (
        near | {gene_key(each) for each in _one_edit_away(loose(search.query)[:_LONGEST]) if lettered(each) != each}
    ) - {""}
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


def unknown_filters(search: Search) -> list[tuple[str, list[str]]]:
    """The names among `also`, `lacking` and `beside` that are no known gene's, each with spellings to try."""
    options = search.options
    names = [
        *(() if options.get("strict") else (*as_list(options.get("also")), *as_list(options.get("lacking")))),
        *as_list(options.get("beside")),
    ]
    plain = search.without(*FILTERS, "strict").options
    others = searches_of(QueryBatch(search.snapshot, names, plain))
    return [(its.query, [] if len(its) else suggestions(its)) for its in others if not its.meaning.candidates]


def genes_in(search: Search) -> list[str]:
    """The genes of a query that is several, such as `MDM2, BAX` or `p53 Mdm2`, or else nothing."""
    if search.options.get("strict") or search.meaning.candidates or search.query.isalnum():
        return []
    from protdex.lookup.genes.gene_cells import split_names  # which a search for one name does without

    if len(names := split_names(search.query)) > 1:
        return names
    words = [word for word in re.split(r"[\s,;]+", search.query) if any(map(str.isalnum, word)) and word != "and"]
    if len(words) < 2 or any(word.islower() and listed("english", [word])[0] for word in words):
        return []
    meanings = QueryBatch(search.snapshot, words, search.options).meanings
    return words if all(each.candidates for each in meanings) and min(map(len, words)) > 2 else []
