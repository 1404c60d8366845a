import os
import shutil

import numpy as np
import pytest

import protdex
from protdex.lookup.stored import layers, store, tagging

TEXT = "In human cells the ligase MDM2 binds TP53."
deletes_open_files = pytest.mark.skipif(os.name == "nt", reason="Windows leaves a mapped file to a later process")


def segment_of(index):
    return protdex.Index(index.folder).snapshot().segments[0]


def layer_files(index, kind=""):
    return sorted(index.folder.glob(f"*.{kind}*.cache"))


def forbid_tagging(monkeypatch):
    monkeypatch.setattr(tagging, "tag_segments", lambda *_: pytest.fail("the articles were tagged again"))


@deletes_open_files
def test_a_layer_that_others_have_open_is_replaced(index, write):
    index.add(write("a.txt", TEXT), tag=False)
    first, second = segment_of(index), segment_of(index)
    layers.write_layer(first, "test", {"numbers": np.arange(2)})
    held = layers.read_layer(second, "test")
    layers.write_layer(first, "test", {"numbers": np.arange(3)})
    assert layers.read_layer(segment_of(index), "test")["numbers"].tolist() == [0, 1, 2]
    assert held["numbers"].tolist() == [0, 1]


def test_a_layer_that_cannot_be_kept_is_reported(index, write, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Permission denied")

    index.add(write("a.txt", TEXT), tag=False)
    monkeypatch.setattr(layers, "whole_file", refuse)
    with pytest.warns(UserWarning, match="Permission denied.*cannot be kept"):
        assert len(index.search("TP53")) == 1


def test_indexing_leaves_a_search_nothing_to_work_out(run, write, index, monkeypatch):
    run("index", write("a.txt", TEXT), "--index", index.folder)
    files = sorted(index.folder.iterdir())
    forbid_tagging(monkeypatch)
    assert len(index.search("TP53", sections=["other"], species=["human"])) == 1
    assert (index.search("Zork7"), index.complete("md")) == ([], ["MDM2"])
    assert sorted(index.folder.iterdir()) == files


def test_the_first_search_tags_what_was_indexed_without(run, write, index, monkeypatch):
    run("index", write("a.txt", TEXT), "--index", "tagged")
    run("index", "a.txt", "--no-tag", "--index", index.folder)
    assert len(index.search("TP53", strict=True)) == 1
    assert "TP53" in [row.name for row in protdex.look_up(index)]
    assert layer_files(index) == []
    wanted = run("search", "p53", "--sentences", "--index", "tagged").rows
    assert run("search", "p53", "--sentences", "--index", index.folder).rows == wanted != []
    forbid_tagging(monkeypatch)
    assert run("search", "p53", "--sentences", "--index", index.folder).rows == wanted


def test_only_new_segments_are_tagged(index, write):
    index.add(write("a.txt", TEXT))
    (first,) = layer_files(index, "mentions")
    written = first.stat().st_mtime_ns
    index.add(write("b.txt", f"{TEXT} It does so in mitosis."), tag=False)
    assert len(protdex.Index(index.folder).search("TP53")) == 2
    assert (len(layer_files(index, "mentions")), first.stat().st_mtime_ns) == (2, written)


def test_indexing_unchanged_files_brings_an_index_up_to_date(index, write):
    index.add(path := write("a.txt", TEXT), tag=False)
    assert index.add(path).unchanged_files == 1
    assert len(layer_files(index)) == 2


@pytest.mark.parametrize("tag", [True, False])
def test_removing_and_merging_tag_only_an_index_that_was_tagged(tag, index, write, tmp_path):
    other = protdex.Index(tmp_path / "other")
    other.add(*(write(f"{n}.txt", f"{TEXT} Patient {n}.") for n in range(4)), tag=tag)
    other.remove("0", "1", "2")
    index.merge(other.folder)
    assert [len(layer_files(each)) / each.info().segments for each in (other, index)] == [2 * tag, 2 * tag]
    assert [hit.article for hit in index.search("TP53")] == ["3"]


def test_a_failure_in_tagging_loses_no_article(index, write, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(tagging, "tag_segments", interrupt)
        with pytest.raises(KeyboardInterrupt):
            index.add(write("a.txt", TEXT))
    assert len(protdex.Index(index.folder).search("TP53")) == 1


@deletes_open_files
def test_layers_of_other_models_are_made_again_and_swept(index, write, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "_models_key", lambda: "mentions-00000000")
        index.add(write("a.txt", TEXT))
    (stale,), (forms,) = layer_files(index, "mentions"), layer_files(index, "forms")
    unknown = shutil.copy(stale, layers.layer_path(segment_of(index), "senses-1"))
    assert len(protdex.Index(index.folder).search("TP53")) == 1
    assert [path.exists() for path in (stale, unknown, forms)] == [False, False, True]
    assert len(layer_files(index)) == 2


@deletes_open_files
def test_edits_of_a_dictionary_do_not_fill_the_index(index, write):
    index.add(write("a.txt", TEXT))
    shipped = layer_files(index)
    for n in range(6):
        dictionary = protdex.Dictionary.load(write("d.csv", f"symbol,synonyms\nTP53,Zork{n}\n"))
        assert len(index.search(f"Zork{n}", dictionary=dictionary)) == 1
    assert set(shipped) < set(layer_files(index))
    assert len(layer_files(index)) == len(shipped) + 4
