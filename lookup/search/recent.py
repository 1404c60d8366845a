"""The costly part of the last few searches, which paging, filtering and a second view would each work out again."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from protdex.indexer.store.snapshot import Snapshot

Value = TypeVar("Value")

_MOST = 32  # a common protein's occurrences take a few MB
# Values must not refer to their snapshot, so that they go when a commit replaces it.
_slots = WeakKeyDictionary[Snapshot, Callable[[Hashable], list[Any]]]()


def remembered(snapshot: Snapshot, key: Hashable, work: Callable[[], Value]) -> Value:
    """What `work` gives, or last gave for this key. Two threads may both do it, and neither waits for the other."""
    slot: list[Value] = _slots.setdefault(snapshot, lru_cache(_MOST)(lambda _: []))(key)
    if not slot:
        slot.append(work())
    return slot[0]
