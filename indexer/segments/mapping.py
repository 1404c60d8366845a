"""Files mapped into memory for reading, without keeping them open.

Python's `mmap` holds a file descriptor for each map, and macOS gives a process 256. An index may have thousands.
"""

import ctypes
import mmap
import os
import sys
import weakref
from functools import cache
from typing import Any, BinaryIO

import numpy as np

from protdex.indexer.native.types import U8

_FAILED = ctypes.c_void_p(-1).value


@cache
def _libc() -> Any:
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_void_p
    libc.mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long
    libc.munmap.argtypes = ctypes.c_void_p, ctypes.c_size_t
    return libc


class _Pages:
    """Mapped memory as numpy takes it. It is unmapped when the last array over it goes."""

    def __init__(self, address: int, size: int) -> None:
        self.__array_interface__ = {"version": 3, "typestr": "|u1", "shape": (size,), "data": (address, True)}
        weakref.finalize(self, _libc().munmap, address, size).atexit = False  # a thread may still be reading


def map_file(file: BinaryIO, size: int) -> U8:
    """The first `size` bytes of an open file, which stay readable after it is closed."""
    if not size:
        return np.empty(0, np.uint8)
    if sys.platform == "win32":  # where a map holds a handle, of which a process may have millions
        return np.frombuffer(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ), np.uint8)
    address = _libc().mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
    if address == _FAILED:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), file.name)
    return np.asarray(_Pages(address, size))
