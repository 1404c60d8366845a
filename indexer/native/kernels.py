"""Kernels: the few loops that numpy cannot express, compiled by numba once and then run without it.

Importing numba and loading one of its cached functions takes longer than most of our commands. So `compiler`
turns each module's kernels into object code, which is cached, loaded through llvmlite and called through ctypes.

A kernel takes one-dimensional arrays, bundles of them, ints and floats, and returns an int. It cannot allocate or
raise, and nothing checks its indexes: its caller sizes every array. It runs without the GIL.
"""

import ctypes
import functools
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import llvmlite
import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from protdex.indexer.atomic_files import whole_file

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
_SCALARS = {int: ctypes.c_int64, bool: ctypes.c_int64, float: ctypes.c_double}

P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., Any])

KERNELS: dict[str, list[Callable[..., int]]] = {}  # by module
HELPERS: list[Callable[..., Any]] = []
_addresses: dict[str, dict[str, int]] = {}  # by module and then by kernel
_loading = threading.Lock()


def _pointer(array: NDArray[Any], dtype: np.dtype[Any]) -> int:
    if array.dtype != dtype or array.ndim != 1 or not array.flags.c_contiguous:
        raise TypeError(f"a kernel needs a flat, contiguous array of {dtype}, not {array.dtype}{array.shape}")
    return array.ctypes.data


class Bundle:
    """Base of frozen dataclasses of arrays and ints that kernels take as one argument."""

    @functools.cached_property
    def _block(self) -> ctypes.Array[ctypes.c_int64]:
        """Each array's address and length, and each int, in the order of the fields."""
        cells = []
        for name, kind in type(self).__annotations__.items():
            value = getattr(self, name)
            cells += [value] if kind is int else [_pointer(value, DTYPES[kind]), len(value)]
        return (ctypes.c_int64 * len(cells))(*cells)

    def arrays(self, prefix: str = "") -> dict[str, Any]:
        """The fields by name."""
        return {prefix + name: getattr(self, name) for name in type(self).__annotations__}

    def __getstate__(self) -> dict[str, Any]:
        return self.arrays()  # addresses mean nothing in another process


def inline(function: F) -> F:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function


def parameters(function: Callable[..., int]) -> list[Any]:
    """The annotations of a kernel's parameters."""
    return [kind for name, kind in function.__annotations__.items() if name != "return"]


def kernel(function: Callable[P, int]) -> Callable[P, int]:
    """Run this function as native code. Its arguments are positional."""
    KERNELS.setdefault(function.__module__, []).append(function)
    kinds = parameters(function)
    steps = [(DTYPES.get(kind), kind in _SCALARS) for kind in kinds]

    @functools.cache
    def entry() -> Callable[..., int]:
        load_kernels()
        types: list[Any] = []
        for kind in kinds:
            types += [ctypes.c_void_p, ctypes.c_int64] if kind in DTYPES else [_SCALARS.get(kind, ctypes.c_void_p)]
        return ctypes.CFUNCTYPE(ctypes.c_int64, *types)(_addresses[function.__module__][function.__name__])

    @functools.wraps(function)
    def call(*arguments: Any) -> int:
        flat: list[Any] = []
        for value, (dtype, scalar) in zip(arguments, steps, strict=True):
            if dtype is not None:
                flat += _pointer(value, dtype), len(value)
            else:
                flat.append(value if scalar else value._block)
        return entry()(*flat)

    return call  # type: ignore[return-value]


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """What `build` gives, kept in the user's cache folder when there is one to write to."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    path = Path(os.environ.get("PROTDEX_CACHE") or Path(home, "protdex"), name)
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    content = build()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(hashlib.sha256(content).digest() + content)
    return content


def host_machine() -> Any:
    """An LLVM target for this processor."""
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


@functools.cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@functools.cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())


def _fingerprint(module: str) -> str:
    """A hash of the processor, the compiler and every source file whose code a module's kernels can hold."""
    digest = hashlib.sha256(repr((_processor(), llvmlite.__version__)).encode())
    digest.update(Path(__file__).with_name("compiler.py").read_bytes())
    modules = [module]
    for name in modules:
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
        for value in vars(sys.modules[name]).values():
            if type(value) is int:
                digest.update(b"%d," % value)
            compiled_in = issubclass(value, Bundle) if type(value) is type else callable(value) and value in HELPERS
            if compiled_in and value.__module__ not in modules:
                modules.append(value.__module__)
    return digest.hexdigest()[:24]


@functools.cache
def _announce() -> None:
    print("Compiling for this processor. This takes a few seconds, once.", file=sys.stderr)


def _compile(module: str) -> bytes:
    _announce()
    from protdex.indexer.native.compiler import compile_kernels

    return compile_kernels(KERNELS[module])


def symbol(function: Callable[..., int]) -> str:
    """A kernel's name in object code."""
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


def load_kernels() -> None:
    """Load the kernels of every imported module. A parent does so before it starts workers, to compile only once."""
    with _loading:
        for module in KERNELS.keys() - _addresses.keys():
            code = cached(f"{module}-{_fingerprint(module)}.o", functools.partial(_compile, module))
            _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
            _engine().finalize_object()
            _addresses[module] = {
                each.__name__: _engine().get_function_address(symbol(each)) for each in KERNELS[module]
            }
