"""The errors that are the user's to fix. Each message names the cause and ends with the next step."""

from typing import NamedTuple


class ProtdexError(Exception):
    """A job cannot be done as asked."""


class UnreadableError(ProtdexError):
    """One input cannot be read. The message leaves out its name, which the caller adds."""


class DamagedError(ProtdexError):
    """A file that protdex wrote is not as it was written."""

    def __init__(self, path: object, fault: str = "is damaged") -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        return f"{self.args[0]} {self.args[1]}. Restore it from a copy, or build it again."


class Problem(NamedTuple):
    """An input that was left out of a batch, and why."""

    source: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class ForeignWriterError(ProtdexError):
    """Whoosh's own writer was used on a protdex index, whose segments it would convert and delete."""

    def __str__(self) -> str:
        return "Whoosh's own writer cannot change a protdex index. Use `protdex index` or `protdex.Index.add`."
