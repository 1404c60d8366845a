"""Kernels: the few loops that numpy cannot express, written in Python and compiled by numba.

A kernel takes one-dimensional arrays, bundles of them, ints and floats, and returns an int. It cannot allocate or
raise, and as a rule nothing checks its indexes: its caller sizes every array. It runs without the GIL.

Importing numba takes longer than most of our commands, so `loader` runs kernels without it. `njit` runs the same source
the plain way: where the loader fails, with PROTDEX_KERNELS=njit, and with NUMBA_BOUNDSCHECK=1, which checks indexes.
"""

import functools
import os
import sys
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from protdex.indexer.native.types import Bundle, Kernel

P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., Any])

_unloaded: dict[str, list[Kernel]] = {}  # by module
_loaded: dict[Kernel, Kernel] = {}  # what to call for each kernel
_helpers: list[Callable[..., Any]] = []
_loading = threading.Lock()
_loader_failed = False


def inline(function: F) -> F:
    """Let kernels call this function."""
    _helpers.append(function)
    return function


def kernel(function: Callable[P, int]) -> Callable[P, int]:
    """Run this function as machine code. Its arguments are positional."""
    _unloaded.setdefault(function.__module__, []).append(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> int:
        if function not in _loaded:
            load_kernels()
        return _loaded[function](*arguments)

    return call  # type: ignore[return-value]


@functools.cache
def _shared_source() -> bytes:
    """The files that say how any kernel is compiled."""
    return b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("bits", "compiler", "njit"))


def _source(module: str) -> bytes:
    """Every file whose code a module's kernels can hold, and every number that those files import."""
    modules, parts = [module], [_shared_source()]
    for name in modules:
        parts.append(Path(str(sys.modules[name].__file__)).read_bytes())
        for value in vars(sys.modules[name]).values():
            if type(value) in (int, float):
                parts.append(b"%r," % value)
            compiled_in = issubclass(value, Bundle) if type(value) is type else callable(value) and value in _helpers
            if compiled_in and value.__module__ not in modules:
                modules.append(value.__module__)
    return b"".join(parts)


def uses_njit() -> bool:
    """Whether kernels run the plain way."""
    checked = os.environ.get("NUMBA_BOUNDSCHECK", "") not in ("", "0")
    return _loader_failed or checked or os.environ.get("PROTDEX_KERNELS") == "njit"


def give_up_loader() -> None:
    """Run the plain way every kernel that is not loaded yet."""
    global _loader_failed
    _loader_failed = True


def _load(kernels: list[Kernel], source: bytes) -> list[Kernel]:
    if not uses_njit():
        try:
            from protdex.indexer.native.loader import load_object_code

            return load_object_code(kernels, _helpers, source)
        except Exception as error:  # numba and LLVM raise errors of many kinds
            give_up_loader()
            cause = f"{type(error).__name__}: {str(error).strip().partition(os.linesep)[0]}"
            warnings.warn(
                f"protdex's loader of compiled code fails on this machine ({cause}), so numba runs the code. Results "
                "are the same, and commands start more slowly. Set PROTDEX_KERNELS=njit to go straight there.",
                stacklevel=1,
            )
    from protdex.indexer.native.njit import load_with_njit

    return load_with_njit(kernels, _helpers, source)


def load_kernels() -> None:
    """Load the kernels of every imported module. A parent does so before it starts workers, to compile only once."""
    with _loading:
        for module, kernels in list(_unloaded.items()):
            # A module that another thread is still importing may have more kernels to come.
            if not getattr(sys.modules[module].__spec__, "_initializing", False):
                _loaded.update(zip(kernels, _load(kernels, _source(module)), strict=True))
                del _unloaded[module]
