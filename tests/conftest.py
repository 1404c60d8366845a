import csv
import itertools
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import protdex
from protdex.cli import commands


def pytest_make_parametrize_id(val, argname):
    """Every worker must give a test the same name, and the bytes of an archive hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def data():
    """The folder of real articles and gold data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def soundex():
    pytest.importorskip("jellyfish", exc_type=ImportError, reason="jellyfish needs a Windows library that Wine 8 lacks")


@pytest.fixture
def write(tmp_path):
    """Write a file under the test's folder. Each write has a later time, however coarse the clock."""
    ticks = itertools.count(1_700_000_000)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (tick := next(ticks), tick))
        return path

    return write


@pytest.fixture
def index(tmp_path):
    return protdex.Index(tmp_path / "index")


@pytest.fixture
def jats():
    def jats(body="", abstract="", year=2020, title="A title", **identifiers):
        ids = "".join(f'<article-id pub-id-type="{kind}">{value}</article-id>' for kind, value in identifiers.items())
        front = f"{ids}<title-group><article-title>{title}</article-title></title-group>"
        front += f"<pub-date><year>{year}</year></pub-date>" + (abstract and f"<abstract><p>{abstract}</p></abstract>")
        body = body and f"<body>{body if body.startswith('<') else f'<p>{body}</p>'}</body>"
        return f"<article><front><article-meta>{front}</article-meta></front>{body}</article>"

    return jats


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in the test's folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(commands, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        result.rows = list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))
        return result

    return run
