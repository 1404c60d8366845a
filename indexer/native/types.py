"""The kinds of value that a kernel takes: flat arrays, bundles of them, ints and floats."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.lazy import lazy

U8 = NDArray[np.uint8]
U32 = NDArray[np.uint32]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]
DTYPES: dict[object, np.dtype[Any]] = {
    U8: np.dtype("u1"),
    U32: np.dtype("u4"),
    I32: np.dtype("i4"),
    I64: np.dtype("i8"),
    F32: np.dtype("f4"),
    F64: np.dtype("f8"),
}
SCALARS = {int: ctypes.c_int64, bool: ctypes.c_int64, float: ctypes.c_double}

_address, _first_byte = ctypes.addressof, ctypes.c_char.from_buffer

Kernel = Callable[..., int]


def parameters(kernel: Kernel) -> list[Any]:
    """The annotations of a kernel's parameters."""
    return [kind for name, kind in kernel.__annotations__.items() if name != "return"]


def address_of(array: NDArray[Any], dtype: np.dtype[Any]) -> int:
    """Where an array's data is in memory, once it is known to be what a kernel expects."""
    if array.dtype != dtype or array.ndim != 1 or not array.flags.c_contiguous:
        raise TypeError(f"a kernel needs a flat, contiguous array of {dtype}, not {array.dtype}{array.shape}")
    # The first way takes a third of the time, which counts where a search is a few calls.
    return _address(_first_byte(array.data)) if array.flags.writeable and len(array) else array.ctypes.data


@functools.cache
def _fields(bundle: type) -> list[tuple[str, np.dtype[Any] | None]]:
    """The name of each field, with its dtype unless it is an int. Hashing an annotation to find that is slow."""
    return [(name, None if kind is int else DTYPES[kind]) for name, kind in bundle.__annotations__.items()]


class Bundle:
    """Base of frozen dataclasses of arrays and ints that kernels take as one argument."""

    @lazy
    def as_struct(self) -> ctypes.Array[ctypes.c_int64]:
        """Each array's address and length, and each int, in the order of the fields."""
        cells = []
        for name, dtype in _fields(cast("Any", type(self))):
            value = getattr(self, name)
            cells += [value] if dtype is None else [address_of(value, dtype), len(value)]
        return (ctypes.c_int64 * len(cells))(*cells)

    def arrays(self, prefix: str = "") -> dict[str, Any]:
        """The bundle's fields by name, each name after a prefix."""
        return {prefix + name: getattr(self, name) for name in type(self).__annotations__}

    def __getstate__(self) -> dict[str, Any]:
        return self.arrays()  # addresses mean nothing in another process
