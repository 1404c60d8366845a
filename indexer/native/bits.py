"""Machine operations for kernels. The Python here defines each; `compiler` gives it one or two instructions."""

from protdex.indexer.native.kernels import F32, U8

# Zero bytes after any text that kernels read, so that a wide load near its end stays inside the array.
PADDING = 64


def load8(data: U8, at: int) -> int:
    """The eight bytes from `at` on, little-endian."""
    return int.from_bytes(data[at : at + 8].tobytes(), "little", signed=True)


def between(data: U8, at: int, low: int, high: int) -> int:
    """A mask whose bit i says whether low <= data[at + i] <= high, for 64 bytes."""
    return sum(1 << i for i in range(64) if low <= data[at + i] <= high)


def lowest_bit(mask: int) -> int:
    """The number of the lowest set bit."""
    return (mask & -mask).bit_length() - 1


def without_lowest(mask: int) -> int:
    """The mask with its lowest set bit cleared."""
    return mask & (mask - 1)


def wide(number: int) -> int:
    """An element of a narrow array as int64, so that sums with it are signed."""
    return int(number)


def add8(target: F32, at: int, source: F32, start: int) -> int:
    """Add eight floats of the source to eight of the target."""
    target[at : at + 8] += source[start : start + 8]
    return 0
