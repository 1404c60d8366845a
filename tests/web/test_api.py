import gzip
import io
import mimetypes
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from small_site import serving

import protdex
from protdex.lookup.search import query_batch
from protdex.lookup.stored import tagging
from protdex.web import guards, served


@pytest.mark.parametrize(
    ("parameters", "wanted"),
    [
        ("", [1, 2, 3]),
        ("strict=1", [1]),
        ("and=MDM2&same_sentence=1", [1]),
        ("not=MDM2&not=Notch1", [2]),
        ("section=methods", []),
        ("from_year=2011&to_year=2019", [2]),
        ("species=mouse", [2]),
        ("without=Trp53", [1, 3]),
        ("where=stain*", [3]),
        ("added_since=2999-01-01", []),
        ("added_since=0001-01-01", [1, 2, 3]),
        ("per_page=2&page=2", [3]),
        ("page=9", []),
    ],
)
def test_options_in_json_and_on_the_page(client, parameters, wanted):
    hits = client.get(f"/api/search?q=TP53&{parameters}").json["hits"]
    assert [hit["article"] for hit in hits] == [f"100000{number}" for number in wanted]
    assert client.get(f"/search?q=TP53&{parameters}").text.count('class="card hit"') == len(wanted)


def test_json_has_genes_reasons_and_partners(client):
    found = client.get("/api/search?q=p53&species=mouse").json
    (hit,) = found["hits"]
    for each in (found["gene"], hit, hit["sentences"][0]):
        assert (each["identifiers"][0], each["taxon"]) == ("MGI:98834", "10090")
    assert found["without_filters"] is None
    assert client.get("/api/search?q=p53&section=methods").json["without_filters"] == 3
    (row,) = client.get("/api/set-aside?q=IMPACT").json["set_aside"]
    assert (row["article"], row["form"]) == ("1000002", "impact")
    assert row["reason"] in client.get("/search.csv?q=IMPACT&view=set-aside").text
    partners = client.get("/api/related?q=p53").json["related"]
    assert {(each["name"], each["articles"]) for each in partners} == {("MDM2", 1), ("NOTCH1", 1)}


def test_json_offsets_select_their_text(client):
    found = client.get("/api/article?id=1000001&q=TP53").json
    text, mentions = found["articles"][0]["article"]["text"], found["articles"][0]["mentions"]
    assert [text[each["start"] : each["end"]] for each in mentions] == ["MDM2", "p53", "TP53"]
    assert [text[start:end] for start, end in found["sought"][0]] == ["p53", "TP53"]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("search", 400, "no name"),
        ("search?q=...", 400, "no letter or digit"),
        ("search?q=p53&page=0", 400, "whole number"),
        ("search?q=p53&strict=maybe", 400, "1 or 0"),
        ("search?q=p53&added_since=May", 400, "not a date"),
        ("search?q=p53&section=middle", 400, "not a section"),
        ("article?id=7", 404, "no article"),
        ("nowhere", 404, "not found"),
    ],
)
def test_bad_requests_say_why(client, path, status, words):
    page, data = client.get(f"/{path}"), client.get(f"/api/{path}")
    assert page.status_code == data.status_code == status
    assert words in page.text
    assert words in data.json["error"]


def test_foreign_hosts_and_sites_are_refused(client, library):
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    assert (
        protdex.web_app(library, ["lab.example"]).test_client().get("/", headers={"Host": "lab.example"}).status_code
        == 200
    )
    for headers in {"Origin": "http://localhost:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}:
        assert client.post("/tag", data={"text": "p53"}, headers=headers).status_code == 403
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_bad_and_large_uploads(client):
    def post(name, content):
        return client.post("/api/tag", data={"file": (io.BytesIO(content), name)})

    assert post("cut.pdf", b"%PDF-1.4 cut").json["error"].startswith("cut.pdf: ")
    assert "over 2 MB of text" in post("long.txt.gz", gzip.compress(b"Some words. " * 200_000)).json["error"]
    assert post("huge.txt", bytes(50_000_001)).status_code == 413
    assert client.post("/api/tag", data={"text": "a" * 2_000_001}).status_code == 413
    assert client.post("/api/tag").status_code == 400


def test_new_articles_appear_without_a_restart(index, write):
    index.add(write("a.txt", "The kinase ATM phosphorylates p53."))
    client = protdex.web_app(protdex.Index(index.folder)).test_client()
    assert client.get("/api/search?q=p53").json["articles"] == 1
    index.add(write("b.txt", "The ligase MDM2 binds p53."))
    assert client.get("/api/search?q=p53").json["articles"] == 2
    assert client.get("/api/complete?q=md").json["names"] == ["MDM2"]


def test_a_port_in_use_is_explained(run, library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "another --port"
            in run("serve", "--index", library.folder, "--port", taken.getsockname()[1], status=1).stderr
        )


@pytest.mark.parametrize(
    ("path", "media_type"),
    [("/static/site.js", "text/javascript"), ("/static/site.css", "text/css"), ("/static/article.css", "text/css")],
)
def test_media_types_do_not_come_from_the_system(client, monkeypatch, path, media_type):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    with client.get(path) as response:
        assert (response.status_code, response.mimetype) == (200, media_type)


@pytest.mark.parametrize(
    ("who", "peer", "headers", "status"),
    [
        ("local", "127.0.0.1", {}, 200),
        ("local", "192.0.2.1", {"Host": "192.0.2.1:8000"}, 200),  # the serving machine, by its own address
        ("local", "192.0.2.7", {"Host": "192.0.2.1:8000"}, 403),
        ("local", "192.0.2.7", {}, 403),
        ("local", "127.0.0.1", {"X-Forwarded-For": "192.0.2.7"}, 403),
        ("local", "127.0.0.1", {"Host": "lab.example"}, 403),
        ("anyone", "192.0.2.7", {"Host": "lab.example"}, 200),
        ("anyone", "127.0.0.1", {"Origin": "http://other.example"}, 403),
        ("nobody", "127.0.0.1", {}, 403),
    ],
)
def test_who_may_correct(library, who, peer, headers, status):
    client = protdex.web_app(library, ["lab.example", "192.0.2.1"], who_corrects=who).test_client()
    sent = {"data": {"name": "BAX", "means": "none"}, "headers": headers, "environ_base": {"REMOTE_ADDR": peer}}
    assert client.post("/api/corrections", **sent).status_code == status
    assert len(library.corrections()) == (status == 200)
    assert client.post("/api/corrections/undo", **sent).status_code == status
    if "Origin" not in headers:
        page = client.get("/article?id=3000001", headers=headers, environ_base=sent["environ_base"])
        assert ("<dialog" in page.text) == (status == 200)


def test_serve_takes_a_dictionary_and_corrections(index, write):
    index.add(write("a.txt", "In human cells the kinase Zrk4 binds MDM2, and the ligase Qrx7 does not."))
    genes, fixes = (
        write("genes.tsv", "symbol\tsynonyms\nZRK\tZrk4\nQRX\t\n"),
        write("fixes.csv", "name,means\nQrx7,QRX\n"),
    )
    with (
        serving(index, "--dictionary", genes, "--corrections", fixes) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        rows = client.get("/api/genes?name=ZRK&name=QRX").json()["rows"]
        assert [(row["summary"]["symbol"], row["summary"]["articles"]) for row in rows] == [("ZRK", 1), ("QRX", 1)]
        (article,) = client.get("/api/article?id=a").json()["articles"]
        assert [each["symbol"] for each in article["mentions"]] == ["ZRK", "", "QRX"]
        assert "outranks" in client.post("/api/corrections", data={"name": "Qrx7", "means": "none"}).json()["error"]
        proxied = client.post(
            "/api/corrections", data={"name": "a1", "means": "none"}, headers={"X-Forwarded-For": "x"}
        )
        assert proxied.status_code == 403


def test_bad_and_long_lists(client):
    def error(**data):
        return client.post("/api/genes", data=data).json["error"]

    assert "no list" in error(text=" ")
    assert "5,000 genes" in error(text="TP53\n" * 5001)
    assert "10 MB once unpacked" in error(file=(io.BytesIO(gzip.compress(b"TP53 " * 2_100_000)), "long.txt.gz"))
    assert "“Column”" in error(text="a\tb\nTP53\tBAX\n", column="c")
    assert "give yours again" in client.get("/genes?list=gone").text


def held(monkeypatch, module, name):
    """Make a function wait, for the threads that reach it first. Gives a count of their arrivals, and the way on."""
    real, arrived, goes_on = getattr(module, name), threading.Semaphore(0), threading.Event()

    def waiting(*arguments, **keywords):
        arrived.release()
        assert goes_on.wait(30)
        return real(*arguments, **keywords)

    monkeypatch.setattr(module, name, waiting)
    return arrived, goes_on


def test_slow_requests_hold_up_no_search(library, monkeypatch):
    app = protdex.web_app(library)
    arrived, goes_on = held(monkeypatch, query_batch, "spelled_occurrences")
    with ThreadPoolExecutor(guards.MOST_LONG_JOBS) as pool:
        paths = [f"/search.csv?q=slow{number}" for number in range(guards.MOST_LONG_JOBS)]
        slow = [pool.submit(app.test_client().get, path) for path in paths]
        assert all(arrived.acquire(timeout=30) for _ in slow)
        assert app.test_client().get("/api/search?q=BAX").json["articles"] == 24
        assert app.test_client().get("/search.csv?q=BAX").status_code == 503
        goes_on.set()
    assert {each.result().status_code for each in slow} == {200}


def test_searches_go_on_while_new_articles_are_tagged(index, write, monkeypatch):
    index.add(write("a.txt", "The kinase ATM phosphorylates p53."))
    app = protdex.web_app(index)
    client = app.test_client()
    assert client.get("/api/search?q=p53").json["articles"] == 1
    monkeypatch.setattr(served, "_PATIENCE", 0)
    _, goes_on = held(monkeypatch, tagging, "tag_segments")
    index.add(write("b.txt", "The ligase MDM2 binds p53."), tag=False)
    page = client.get("/search?q=p53").text
    assert ("1 article," in page, "are being read" in page) == (True, True)
    goes_on.set()
    app.config["SERVED"].current(waits=True)
    assert client.get("/api/search?q=p53").json["articles"] == 2
