"""A whole dictionary as one batch of strict phrase queries: a trie over word ids, run along a stream."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32, Bundle

_NAME, _BRANCHES, _INNER = 1, 2, 4


@dataclass(frozen=True)
class Trie(Bundle):
    """Names as a tree of word ids. Node i is the phrase of word i alone, and longer phrases have the nodes after."""

    flags: U8  # by node: is a name; has children; and, for a word, is in some name but not as its first
    names: U32  # by node: the first name that has these words
    edges: I64  # a hash table of (parent << 32 | word, child) pairs; a power of two of them, at most half in use
    sieve: U8  # a bit for each edge by its hash; few enough to stay in the cache, and most word pairs stop here


class Matches(NamedTuple):
    """Phrases in a stream, by position and then by length."""

    positions: U32
    lengths: U32
    names: U32


@inline
def _hash(node: int, word: int) -> int:
    return (wide(node) << 32 | wide(word)) * 0x2545F4914F6CDD1D >> 33 & 0x7FFFFFFF


@inline
def _may_follow(trie: Trie, node: int, word: int) -> int:
    """1 for every edge, and 0 for most other pairs."""
    bit = _hash(node, word)
    sieved = wide(trie.sieve[bit >> 3 & len(trie.sieve) - 1]) >> (bit & 7)
    return sieved & wide(trie.flags[node]) >> 1 & wide(trie.flags[word]) >> 2 & 1


@inline
def _edge(trie: Trie, node: int, word: int) -> int:
    """The cell of an edge's key, or the empty one where it belongs."""
    key = wide(node) << 32 | wide(word)
    cell = _hash(node, word) << 1 & len(trie.edges) - 1
    while trie.edges[cell] != key and trie.edges[cell] != 0:
        cell = cell + 2 & len(trie.edges) - 1
    return cell


@kernel
def _insert(trie: Trie, nodes: int, words: U32, bounds: U32) -> int:
    for name in range(len(bounds) - 1):
        if bounds[name] == bounds[name + 1]:
            continue
        node = wide(words[bounds[name]])
        for word in words[bounds[name] + 1 : bounds[name + 1]]:
            trie.flags[node] |= _BRANCHES
            trie.flags[word] |= _INNER
            cell, bit = _edge(trie, node, word), _hash(node, word)
            trie.sieve[bit >> 3 & len(trie.sieve) - 1] |= 1 << (bit & 7)
            if trie.edges[cell] == 0:
                trie.edges[cell], trie.edges[cell + 1] = node << 32 | wide(word), nodes
                nodes += 1
            node = trie.edges[cell + 1]
        if not trie.flags[node] & _NAME:
            trie.flags[node] |= _NAME
            trie.names[node] = name
    return nodes


def build_trie(vocabulary_size: int, words: U32, bounds: U32) -> Trie:
    """The trie of names whose word ids, none of them 0, are words[bounds[i]:bounds[i + 1]]."""
    most_edges = len(words) - int(np.count_nonzero(np.diff(bounds)))
    nodes = vocabulary_size + most_edges
    size = 1 << most_edges.bit_length()
    trie = Trie(
        np.zeros(nodes, np.uint8), np.zeros(nodes, np.uint32), np.zeros(4 * size, np.int64), np.zeros(size, np.uint8)
    )
    _insert(trie, vocabulary_size, words, bounds)
    return trie


@kernel
def _candidates(trie: Trie, stream: U32, found: U32) -> int:
    """Positions where a name may start. These loops have no branch to mispredict, and `_match` sees few positions."""
    count, following = 0, wide(trie.flags[stream[0]])
    for position in range(len(stream) - 1):
        here, following = following, wide(trie.flags[stream[position + 1]])
        found[count] = position
        count += (here | here >> 1 & following >> 2) & 1
    kept = 0
    for position in found[:count]:
        found[kept] = position
        kept += trie.flags[stream[position]] & _NAME | _may_follow(trie, stream[position], stream[position + 1])
    return kept


@kernel
def _match(
    trie: Trie, stream: U32, candidates: U32, overlapping: bool, positions: U32, lengths: U32, names: U32
) -> int:
    """Write the matches that there is room for, and return the number of all."""
    count = reached = 0
    for start in candidates:
        if start < reached:
            continue
        node, end, longest = wide(stream[start]), wide(start) + 1, 0
        while node:
            if trie.flags[node] & _NAME:
                longest = end
                if count < len(names):
                    positions[count], lengths[count], names[count] = start, end - start, trie.names[node]
                count += overlapping
            if end == len(stream) or not _may_follow(trie, node, stream[end]):
                break
            node = trie.edges[_edge(trie, node, stream[end]) + 1]
            end += 1
        if longest and not overlapping:
            count, reached = count + 1, longest
    return count


def match(trie: Trie, stream: U32, overlapping: bool = False) -> Matches:
    """The names in a stream that ends in 0. Of those that overlap the leftmost and then longest wins, or all do."""
    candidates = np.empty(len(stream), np.uint32)
    candidates = candidates[: _candidates(trie, stream, candidates) if len(stream) else 0]
    room = len(candidates)
    while True:
        positions, lengths, names = np.empty((3, room), np.uint32)
        count = _match(trie, stream, candidates, overlapping, positions, lengths, names)
        if count <= room:
            return Matches(positions[:count], lengths[:count], names[:count])
        room = count
