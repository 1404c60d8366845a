"""The quick way to run kernels: cached object code, loaded through llvmlite and called through ctypes."""

import ctypes
import functools
import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm

from protdex.indexer.native.cache import cached
from protdex.indexer.native.numba_settings import numba_settings
from protdex.indexer.native.target import announce_compiling, host
from protdex.indexer.native.types import DTYPES, SCALARS, Kernel, address_of, parameters


@functools.cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), host().machine())


def _caller(kernel: Kernel, symbol: str) -> Kernel:
    """A function that passes each array as its address and length, and each bundle as a struct of those."""
    address = _engine().get_function_address(symbol)
    if not address:
        raise LookupError(f"the object code has no {symbol}")
    kinds, c_types = parameters(kernel), list[Any]()
    for kind in kinds:
        c_types += [ctypes.c_void_p, ctypes.c_int64] if kind in DTYPES else [SCALARS.get(kind, ctypes.c_void_p)]
    entry: Kernel = ctypes.CFUNCTYPE(ctypes.c_int64, *c_types)(address)
    steps = [(DTYPES.get(kind), kind in SCALARS) for kind in kinds]

    def call(*arguments: Any) -> int:
        flat: list[Any] = []
        for value, (dtype, scalar) in zip(arguments, steps, strict=True):
            if dtype is not None:
                flat += address_of(value, dtype), len(value)
            else:
                flat.append(value if scalar else value.as_struct)
        return entry(*flat)

    return call


def load_object_code(kernels: Sequence[Kernel], helpers: Sequence[Callable[..., Any]], source: bytes) -> list[Kernel]:
    """One module's kernels, ready to call. They are compiled unless the cache has this source for this target."""
    symbols = {f"{each.__module__}.{each.__name__}".replace(".", "_"): each for each in kernels}

    def build() -> bytes:
        announce_compiling()
        with numba_settings(NUMBA_BOUNDSCHECK="0"):
            from protdex.indexer.native.compiler import compile_kernels

            return compile_kernels(symbols, helpers)

    key = hashlib.sha256(repr(host()).encode() + source).hexdigest()[:24]
    _engine().add_object_file(llvm.ObjectFileRef.from_data(cached(f"{kernels[0].__module__}-{key}.o", build)))
    _engine().finalize_object()
    return [_caller(kernel, symbol) for symbol, kernel in symbols.items()]
