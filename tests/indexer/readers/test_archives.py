import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from pathlib import Path

import pytest

from protdex.indexer.errors import Problem
from protdex.indexer.files import archives
from protdex.indexer.files.sources import list_files, split_files

MEMBERS = {"d/a.txt": b"p53", "d/._a.txt": b"\0", "d/b.jpg": b"\0", "../c.txt.gz": gzip.compress(b"Akt")}
NOISE = {f"{number}.txt": random.Random(number).randbytes(600_000).hex().encode() for number in range(3)}


def tar_of(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def zip_of(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize("bundle", [tar_of, zip_of])
@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_members_are_read_and_never_written(read, tmp_path, bundle, compress):
    found = read("bulk", compress(bundle(MEMBERS)))
    assert [(each.id, each.text) for each in found] == [("a", "p53"), ("c", "Akt")]
    assert found[0].source == f"{tmp_path / 'bulk'}/d/a.txt"
    assert [path.name for path in tmp_path.iterdir()] == ["bulk"]


def sources(path, data):
    path.write_bytes(data)
    return list(split_files(list_files([path]).files))


@pytest.mark.parametrize("bundle", [tar_of, zip_of])
def test_only_the_last_source_says_so(tmp_path, bundle):
    found = sources(tmp_path / "a.zip", bundle(NOISE))
    assert [(each.data, each.last) for each in found] == list(zip(NOISE.values(), [False, False, True], strict=True))


@pytest.mark.parametrize(
    "damage",
    [lambda tar: gzip.compress(tar, 1)[:-300_000], lambda tar: gzip.compress(tar, 1)[:-4], lambda tar: tar[:1_200_640]],
    ids=["in a member", "in the checksum", "between members"],
)
def test_an_archive_that_breaks_off_gives_what_it_has_and_no_last_source(tmp_path, damage):
    found = sources(tmp_path / "a.tar.gz", damage(tar_of(NOISE)))
    assert Path(found[0].name).name == "0.txt"
    assert "cut short" in found[-1].cause
    assert not any(each.last for each in found if not isinstance(each, Problem))


def test_a_damaged_member_of_a_zip_costs_no_other(read):
    damaged, whole = read("a.zip", zip_of({"a.txt": b"p53", "b.txt": b"Akt"}).replace(b"p53", b"p63"))
    assert damaged.source.endswith("a.zip/a.txt")
    assert whole.text == "Akt"


def test_an_archive_without_articles_is_a_problem(cause):
    assert "holds no file" in cause("a.zip", zip_of({"a.jpg": b"\0"}))


def test_layers_are_bounded(cause):
    data = b"p53"
    for _ in range(6):
        data = gzip.compress(data)
    assert "layers" in cause("a.txt.gz", data)


def test_expansion_is_bounded(cause, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION_BYTES", 10**6)
    assert "200 times" in cause("a.tar.gz", gzip.compress(tar_of({"a.jpg": bytes(10**7), "b.txt": b"p53"})))
