"""numba's settings while it compiles kernels. They are the user's own again afterwards."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


def _set_variables(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


@contextmanager
def numba_settings(**variables: str) -> Iterator[None]:
    """Set some of numba's environment variables. Import numba inside this block, since it reads them then.

    NUMBA_DISABLE_JIT never applies: kernels count on 64-bit integers that wrap round, so Python would run them wrongly.
    """
    variables["NUMBA_DISABLE_JIT"] = "0"
    before = {name: os.environ.get(name) for name in variables}
    _set_variables(variables)
    try:
        yield
    finally:
        _set_variables(before)
