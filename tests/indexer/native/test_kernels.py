"""Each way to run kernels, in a process of its own with an empty cache."""

import os
import subprocess
import sys

import pytest

from protdex.indexer.native import loader
from protdex.indexer.native.target import host

KERNELS = """
from dataclasses import dataclass

import numpy as np

from protdex.indexer.native.bits import between, load8, lowest_bit, without_lowest
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, Bundle

@dataclass(frozen=True)
class Text(Bundle):
    data: U8
    start: int

@inline
def mix(number: int) -> int:
    return number * 0x2545F4914F6CDD1D >> 40

@kernel
def describe(text: Text, scale: float, out: I64) -> int:
    digits = between(text.data, text.start, 48, 57)
    out[0], out[1], out[2] = digits, lowest_bit(without_lowest(digits)), mix(load8(text.data, text.start))
    return int(scale * len(text.data))

def run(start):
    out = np.zeros(3, np.int64)
    print(describe(Text(np.frombuffer(b"..p53\\xff" + b"x" * 59 + b"7", np.uint8), start), 0.5, out), *out)
"""
WRAPPED = (int.from_bytes(b"p53\xffxxxx", "little") * 0x2545F4914F6CDD1D + 2**63) % 2**64 - 2**63
RIGHT = f"33 {6 - 2**63} 2 {WRAPPED >> 40}"


@pytest.fixture
def python(tmp_path):
    (tmp_path / "sample.py").write_text(KERNELS)
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "PROTDEX_"))}

    def python(code="", start=2, **variables):
        code = f"import sys, sample\n{code}\nsample.run({start})\nprint('numba' in sys.modules)"
        environment = clean | {"PROTDEX_CACHE": str(tmp_path / "cache")} | variables
        return subprocess.run(
            [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return python


@pytest.mark.parametrize("disabled", ["0", "1"])
@pytest.mark.parametrize("way", ["", "njit"])
def test_both_ways_agree_and_compile_once(python, way, disabled):
    first, second = (python(PROTDEX_KERNELS=way, NUMBA_DISABLE_JIT=disabled) for _ in range(2))
    assert first.stdout.splitlines() == [RIGHT, "True"], first.stderr
    assert second.stdout.splitlines() == [RIGHT, str(way == "njit")]
    assert ["Compiling" in each.stderr for each in (first, second)] == [True, False]


def test_a_read_past_the_end_is_caught_whatever_was_compiled_before(python):
    assert python(PROTDEX_KERNELS="njit").returncode == 0
    assert python(NUMBA_BOUNDSCHECK="1").stdout.startswith(RIGHT)
    assert "IndexError" in python(start=3, NUMBA_BOUNDSCHECK="1").stderr


def test_njit_takes_over_when_the_loader_fails(python):
    done = python("import llvmlite.binding as llvm; llvm.ObjectFileRef.from_data = lambda _: 1 / 0")
    assert done.stdout.startswith(RIGHT)
    assert "fails on this machine (ZeroDivisionError" in done.stderr


@pytest.mark.parametrize("way", ["", "njit"])
def test_no_cache_folder_is_needed(python, tmp_path, way):
    assert python(PROTDEX_KERNELS=way, PROTDEX_CACHE=str(tmp_path / "sample.py" / "cache")).stdout.startswith(RIGHT)


def test_object_code_is_kept_for_each_target(monkeypatch):
    names = []

    def cached(name, _):
        names.append(name)
        raise FileNotFoundError

    loader._engine()
    monkeypatch.setattr(loader, "cached", cached)
    for target in (host(), host(), host()._replace(triple="arm64-apple-darwin")):
        monkeypatch.setattr(loader, "host", lambda target=target: target)
        with pytest.raises(FileNotFoundError):
            loader.load_object_code([cached], [], b"source")
    assert names[0] == names[1] != names[2]
