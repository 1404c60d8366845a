import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import protdex
from protdex.indexer.native.kernels import uses_njit


def test_index_search_lookup_info_remove(run, write, jats):
    write("in/a.txt", "p53 binds MDM2, and p53 stays.")
    write("in/b.xml", jats("<sec><title>Results</title><p>Only the human p53 protein.</p></sec>", pmid="12"))
    write("in/figure.png", b"\x89PNG")
    assert "Added 2 articles" in (messages := run("index", "in").stderr)
    assert "Skipped 1 file" in messages
    result = run("search", "--strict", "p53", "--names", write("names.txt", "BRCA1\nMDM2\n"))
    assert [tuple(row.values())[:3] for row in result.rows] == [
        ("p53", "a", "2"),
        ("p53", "12", "1"),
        ("MDM2", "a", "1"),
    ]
    assert list(result.rows[0])[:5] == ["query", "article", "mentions", "title", "source"]
    assert "No hits for 1 of 3 names: BRCA1" in result.stderr
    row = run("search", "p53", "--sentences").rows[1]
    assert (
        run("text", "in/b.xml").stdout[int(row["start"]) : int(row["end"])]
        == row["sentence"]
        == "Only the human p53 protein."
    )
    assert row["section"] == "results"
    assert "Only the human p53 protein." in run("search", "p53", "--format", "table").stdout
    from_files, from_index = run("lookup", "in").rows, run("lookup", "--index", "indexes/default").rows
    assert [tuple(row.values())[:3] for row in from_files] == [tuple(row.values())[:3] for row in from_index]
    assert tuple(from_files[0].values())[:4] == ("a", "p53", "2", str(Path("in/a.txt")))
    run("remove", "12")
    assert run("info", "--check").rows[0]["articles"] == "1"


def test_bad_file_is_named_and_the_rest_go_on(run, write, jats):
    write("in/a.xml", jats("TP53 a")), write("in/b.xml", jats("TP53 b")[:-30]), write("in/c.xml", jats("TP53 c"))
    assert "b.xml" in run("index", "in", status=1).stderr
    assert len(run("search", "p53").rows) == 2
    assert "b.xml" in run("lookup", "in", "-o", "out.tsv", status=1).stderr
    assert len(Path("out.tsv").read_text().splitlines()) == 3


def test_offsets_count_into_the_file_as_it_is(run, write):
    write("a.txt", "\ufeffα line\r\n\r\nwith p53")
    mention = json.loads(run("lookup", "a.txt", "--mentions", "--format", "jsonl").stdout)
    assert list(mention)[:8] == ["article", "start", "end", "text", "name", "section", "sentence", "source"]
    assert (mention["start"], run("text", "a.txt").stdout_bytes.decode()[15:]) == (15, "p53")
    assert run("text", "a.txt", "--sentences").stdout == "α line\nwith p53\n"


def test_standard_input_and_several_dictionaries(run, write):
    options = "--dictionary", write("a.txt", "foo"), "--dictionary", write("b.tsv", "name\tn\nbar\t1")
    assert [row["name"] for row in run("lookup", *options, input="p53 bar foo").rows] == ["bar", "foo"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search", "p53"], 1, "There is no index"),
        (["remove", "x"], 1, "There is no index"),
        (["search"], 2, "Give a NAME"),
        (["index", "missing"], 1, "missing: no such file"),
        (["lookup", "a.txt", "--index", "."], 2, "not both"),
        (["lookup", "a.txt", "-o", "a.txt"], 2, "would be lost"),
        (["lookup", "a.txt", "-o", "no/such/out.tsv"], 1, str(Path("no/such/out.tsv"))),
        (["lookup", "a.txt", "--dictionary", "none.txt"], 1, "none.txt: no such file"),
        (["lookup", "a.txt", "--encoding", "klingon"], 2, "not an encoding"),
    ],
)
def test_mistakes_get_a_message(run, write, arguments, status, message):
    write("a.txt", "p53")
    assert message in run(*arguments, status=status).stderr


def test_c_locale_closed_pipe_and_a_users_own_lookup_module(run, write, tmp_path):
    for n in range(1500):
        write(f"in/α{n}.txt", f"TNF-α {n} " + "long title " * 10)
    write("lookup.py", "raise SystemExit('shadowed')")
    run("index", "in")
    environment = os.environ | {"LC_ALL": "C", "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "protdex", "search", "TNF-α"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as piped:
        _, first = piped.stdout.readline(), piped.stdout.readline()
        piped.stdout.close()
        messages = piped.stderr.read()
    assert first.decode().startswith("TNF-α\tα0\t1")
    assert b"Traceback" not in messages and b"Error" not in messages


@pytest.mark.skipif(uses_njit(), reason="the plain way to run kernels imports numba")
def test_search_and_lookup_do_without_the_slow_imports(run, write):
    run("index", write("a.txt", "p53"))
    code = "import protdex, sys; protdex.Index().search('p53'); list(protdex.look_up('a.txt')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout.split()
    assert not {"numba", "sklearn", "lxml", "rich"} & set(loaded)


def test_every_public_name_imports():
    assert all(getattr(protdex, name).__doc__ for name in dir(protdex))
