"""Results as a stream of column blocks, so that millions of rows cost no Python object each until someone asks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row", bound=tuple[Any, ...])
_BLOCK_ROWS = 10_000


def objects(values: Sequence[Any]) -> NDArray[Any]:
    """Python objects in an array, to be gathered by index."""
    return np.fromiter(values, object, len(values))


class Coded(NamedTuple):
    """A column in which values repeat: its row i is values[codes[i]]."""

    values: Sequence[Any]
    codes: NDArray[Any]

    def compact(self) -> "Coded":
        """The same column without its unused values."""
        if len(self.codes) * 16 < len(self.values):
            used, codes = np.unique(self.codes, return_inverse=True)
        else:
            renumbered = np.zeros(len(self.values), np.uint32)
            renumbered[self.codes] = 1
            used = np.flatnonzero(renumbered)
            renumbered[used] = np.arange(len(used))
            codes = renumbered[self.codes]
        return Coded([self.values[code] for code in used.tolist()], codes)


Column = Coded | NDArray[Any] | Sequence[Any]
Block = Sequence[Column]


def column_values(column: Column) -> Sequence[Any]:
    """A column's value in each row."""
    if isinstance(column, Coded):
        column = objects(column.values)[column.codes]
    return column.tolist() if isinstance(column, np.ndarray) else column


def _part(value: Any) -> str:
    return "-".join(map(str, value)) if isinstance(value, tuple) else str(value)


def cell_text(value: Any) -> str:
    """A value as one cell shows it, with `|` between the items of a list."""
    if isinstance(value, str):
        return value
    return "" if value is None else "|".join(map(_part, value)) if isinstance(value, tuple) else str(value)


def counted(number: int, noun: str) -> str:
    """A number with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def block_rows(row_type: type[Row], block: Block) -> Iterator[Row]:
    """A block as named tuples."""
    return map(partial(tuple.__new__, row_type), zip(*map(column_values, block), strict=True))


class Rows(Generic[Row]):
    """Rows that are worked out as they are read, once. Iterate over them, or pass them to `write`."""

    def __init__(self, row_type: type[Row], blocks: Iterable[Block], fields: Sequence[str] = ()) -> None:
        self.row_type, self.blocks = row_type, iter(blocks)
        self.fields: Sequence[str] = fields or row_type._fields  # type: ignore[attr-defined]
        self._rows = chain.from_iterable(block_rows(row_type, block) for block in self.blocks)

    @classmethod
    def of(cls, row_type: type[Row], rows: Iterable[Row], fields: Sequence[str] = ()) -> Self:
        """A stream of rows that are tuples already."""
        rest = iter(rows)
        return cls(row_type, iter(lambda: list(zip(*islice(rest, _BLOCK_ROWS), strict=True)), []), fields)

    def __iter__(self) -> Iterator[Row]:
        return self._rows
