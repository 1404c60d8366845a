"""The plain way to run kernels: ordinary `numba.njit`. It starts more slowly, and it can check every index."""

import functools
import hashlib
import os
from collections import namedtuple
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from protdex.indexer.native import bits
from protdex.indexer.native.cache import cache_folder
from protdex.indexer.native.numba_settings import numba_settings
from protdex.indexer.native.target import announce_compiling, host
from protdex.indexer.native.types import DTYPES, SCALARS, Kernel, address_of, parameters


@functools.cache
def _tuple_class(bundle: Any) -> Any:
    """A bundle's fields as a named tuple, which numba takes. Its cache finds the class again by this name."""
    fields: Any = namedtuple(bundle.__name__, list(bundle.__annotations__), module=bundle.__module__)  # type: ignore[misc]
    fields.__qualname__, bundle.AsTuple = f"{bundle.__qualname__}.AsTuple", fields
    return fields


def _numba_type(kind: Any) -> Any:
    import numba

    if kind in DTYPES:
        return numba.from_dtype(DTYPES[kind])[::1]
    if kind in SCALARS:
        return numba.float64 if kind is float else numba.int64
    return numba.types.BaseTuple.from_types(list(map(_numba_type, kind.__annotations__.values())), _tuple_class(kind))


def _argument(kind: Any, value: Any) -> Any:
    """A value as `_numba_type` describes it."""
    if kind in DTYPES:
        # To numba a read-only array is another type, for which it would compile each kernel again.
        writable = value.__array_interface__ | {"data": (address_of(value, DTYPES[kind]), False)}
        return np.asarray(SimpleNamespace(__array_interface__=writable, owner=value))
    if kind in SCALARS:
        return float(value) if kind is float else int(value)
    return _tuple_class(kind)(*map(_argument, kind.__annotations__.values(), value.arrays().values()))


def _jitted(function: Any, helpers: Sequence[Callable[..., Any]], done: dict[Any, Any]) -> Any:
    """A numba function of the same code, in which each helper's name stands for a numba function too."""
    import numba

    if function not in done:
        scope = dict(function.__globals__)
        for name in function.__code__.co_names:
            callee = scope.get(name)
            if isinstance(callee, FunctionType) and (callee in helpers or callee.__module__ == bits.__name__):
                scope[name] = _jitted(callee, helpers, done)
        done[function] = numba.njit(FunctionType(function.__code__, scope), nogil=True, error_model="numpy")
    return done[function]


def _caller(kernel: Kernel, compiled: Kernel) -> Kernel:
    kinds = parameters(kernel)
    return lambda *arguments: compiled(*(_argument(*pair) for pair in zip(kinds, arguments, strict=True)))


def load_with_njit(kernels: Sequence[Kernel], helpers: Sequence[Callable[..., Any]], source: bytes) -> list[Kernel]:
    """One module's kernels, ready to call.

    numba's cache sees neither a change to a helper in another file nor NUMBA_BOUNDSCHECK, so its folder's name does.
    """
    key = hashlib.sha256(repr((host(), os.environ.get("NUMBA_BOUNDSCHECK"))).encode() + source).hexdigest()[:24]
    folder, done = cache_folder() / f"{kernels[0].__module__}-{key}", dict[Any, Any]()
    if not folder.exists():
        announce_compiling()
    with numba_settings(NUMBA_CACHE_DIR=str(folder)):
        for kernel in kernels:
            compiled = _jitted(kernel, helpers, done)
            with suppress(OSError):
                cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.mkdir(exist_ok=True)
                if os.access(folder, os.W_OK):  # or numba would choose a folder without our key
                    compiled.enable_caching()
            compiled.compile(tuple(map(_numba_type, parameters(kernel))))
            compiled.disable_compile()
    return [_caller(kernel, done[kernel]) for kernel in kernels]
