"""Against a stand-in for Europe PMC on the loopback interface."""

import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from protdex.indexer.errors import ProtdexError
from protdex.indexer.inputs import fetch as fetching

ARTICLE = b"<article><body><p>p53</p></body></article>"
RECORDS = [{"id": f"90{n}", "pmid": f"90{n}", "pmcid": f"PMC{n}", "doi": f"10.1000/x{n}"} for n in range(1, 6)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        name, asked = address.path.removeprefix("/rest/"), dict(parse_qsl(address.query))
        self.server.requests.append((name, asked))
        if self.server.faults.get(name):
            status, body, headers = self.server.faults[name].pop(0)
        else:
            status, body, headers = 200, json.dumps(self.search(asked)).encode() if name == "search" else ARTICLE, {}
        self.send_response(status)
        for header in ({"Content-Length": str(len(body))} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def search(self, asked):
        query, cursor = asked["query"], asked["cursorMark"]
        if not 1 <= int(asked["pageSize"]) <= 1000 or len(query) >= 1500:
            return {"errCode": 404, "errMsg": "Invalid request"}
        found = [
            each for each in RECORDS if "p53" in query or f":{each['pmid']} " in query or each["doi"] in query.lower()
        ]
        start = 0 if cursor == "*" else int(cursor.removeprefix("A+/="))
        page = {"hitCount": len(found), "resultList": {"result": found[start : start + 2]}}
        if start + 2 < len(found) or self.server.ending == "empty page":
            page["nextCursorMark"] = f"A+/={start + 2}"
        elif self.server.ending == "repeated cursor":
            page["nextCursorMark"] = cursor
        return page

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults, server.ending = [], {}, "no cursor"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(fetching.time, "sleep", waits.append)
    return waits


@pytest.fixture
def fetch(server, waits, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return partial(fetching.fetch, tmp_path / "out", service=f"http://127.0.0.1:{server.server_port}/rest")


def saved(tmp_path):
    return sorted(path.name.removesuffix(".xml") for path in (tmp_path / "out").iterdir())


@pytest.mark.parametrize("ending", ["no cursor", "repeated cursor", "empty page"])
def test_paging_ends(fetch, server, tmp_path, waits, ending):
    server.ending = ending
    assert fetch("p53 OR Akt") == fetching.Fetched(expected=5, downloaded=5)
    assert saved(tmp_path) == [each["pmcid"] for each in RECORDS]
    assert (tmp_path / "out/PMC1.xml").read_bytes() == ARTICLE
    assert server.requests[0][1]["query"] == "(p53 OR Akt) AND OPEN_ACCESS:y"
    assert set(waits[1:]) == {0.2}


def test_a_second_run_asks_only_for_the_rest(fetch, server):
    assert fetch("p53", limit=3).downloaded == 3
    server.requests.clear()
    assert fetch("p53", limit=5000) == fetching.Fetched(expected=5, downloaded=2, already_there=3)
    assert [name for name, _ in server.requests if name != "search"] == ["PMC4/fullTextXML", "PMC5/fullTextXML"]


@pytest.mark.parametrize(
    "answers",
    [[(404, b"", {})], [(500, b"", {})] * 5, [(200, ARTICLE[:-5], {})], [(200, b"<error>busy</error>", {})]],
)
def test_one_bad_article_is_not_saved_and_does_not_end_the_run(fetch, server, tmp_path, answers):
    server.faults["PMC2/fullTextXML"] = list(answers)
    assert [problem.source for problem in fetch("p53").problems] == ["PMC2"]
    assert saved(tmp_path) == ["PMC1", "PMC3", "PMC4", "PMC5"]


def test_overload_is_waited_out(fetch, server, waits):
    cut_off = (200, b"<", {"Content-Length": "99"})
    server.faults["PMC1/fullTextXML"] = [(503, b"", {}), (429, b"", {"Retry-After": "30"}), cut_off]
    assert fetch(ids=["PMC1"]).downloaded == 1
    assert waits == [0, 1, 30, 4]


def test_a_service_that_stays_down_ends_the_run(fetch, server):
    server.faults = {f"PMC{number}/fullTextXML": [(503, b"", {})] * 9 for number in range(1, 6)}
    with pytest.raises(ProtdexError, match="HTTP 503"):
        fetch(ids=[each["pmcid"] for each in RECORDS])
    assert len(server.requests) == 15


def test_errors_that_come_as_success(fetch, server):
    with pytest.raises(ProtdexError, match="Invalid request"):
        fetch("p53 " * 400)
    server.faults["search"] = [(200, b"<html>Log in</html>", {})]
    with pytest.raises(ProtdexError, match="no search results"):
        fetch("p53")


def test_identifiers_of_every_kind(fetch, tmp_path):
    lines = ["\ufeffPMID,Title", "pmc1", '"902","On p53"', "", "https://doi.org/10.1000/X3", "PMID: 904", "999", "../5"]
    (tmp_path / "ids.csv").write_bytes("\r\n".join(lines).encode())
    done = fetch(ids=fetching.read_ids(tmp_path / "ids.csv"))
    assert saved(tmp_path) == ["PMC1", "PMC2", "PMC3", "PMC4"]
    assert sorted(problem.source for problem in done.problems) == ["../5", "999"]


def test_there_must_be_something_to_fetch(fetch):
    with pytest.raises(ProtdexError, match="either a query"):
        fetch(" ")
