"""The user's cache folder, for what is slow to make and can be made again."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from protdex.indexer.atomic_files import whole_file


def cache_folder() -> Path:
    """The folder's path. It may not exist, or may be closed to writing."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    return Path(os.environ.get("PROTDEX_CACHE") or Path(home, "protdex"))


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """The bytes that `build` gives, kept under a name when there is a folder to write to."""
    path = cache_folder() / name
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
