import csv
import gzip
import io
import mimetypes
import re
import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import protdex

MARKUP = "<input autofocus onfocus=alert(1)>"
ESCAPED = MARKUP.replace("<", "&lt;")
TEXTS = {
    "1000001": (2010, f"{ESCAPED} binding", f"In human cells MDM2 binds p53 {ESCAPED}, and TP53 is often mutated."),
    "1000002": (2015, "=1+1", "In mice the expression of Trp53 rose. This had a large impact on growth."),
    "1000003": (2020, "Staining", "We stained human cells for p53 and for Notch1."),
}


def fill(index, folder):
    for pmid, (year, title, text) in TEXTS.items():
        front = f"<article-id pub-id-type='pmid'>{pmid}</article-id><pub-date><year>{year}</year></pub-date>"
        front += f"<article-id pub-id-type='doi'>10.5555/{pmid}#x</article-id>"
        front += f"<title-group><article-title>{title}</article-title></title-group>"
        (path := folder / f"{pmid}.xml").write_text(
            f"<article><front><article-meta>{front}</article-meta></front>"
            f"<body><sec><title>Results</title><p>{text}</p></sec></body></article>"
        )
        index.add(path)
    return index


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    return fill(protdex.Index(folder / "index"), folder)


@pytest.fixture
def client(library):
    return protdex.web_app(library).test_client()


@pytest.fixture(scope="module")
def address(library):
    command = [sys.executable, "-m", "protdex", "serve", "--index", library.folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for line in server.stderr for word in line.split() if word.startswith("http://127.0.0.1:"))
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, address):
    """A test fails too if a script does, the policy is broken or anything is asked of another server."""
    page, faults = browser.new_page(base_url=address), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def test_from_the_search_box_to_an_article(page):
    page.goto("/")
    page.get_by_role("combobox").press_sequentially("md")
    expect(page.locator("#names option")).to_have_attribute("value", "MDM2")
    page.get_by_role("combobox").fill("TP53")
    page.keyboard.press("Enter")
    expect(page).to_have_url("/search?q=TP53")
    expect(page.locator("#total")).to_have_text("3 articles, 4 mentions")
    expect(page.locator("#gene")).to_contain_text("HGNC:11998")
    expect(page.locator(".chart rect")).to_have_count(3)
    page.locator("#related").get_by_text("MDM2").click()
    expect(page.locator(".hit mark")).to_have_text(["MDM2", "p53", "TP53"])
    page.locator(".hit h2 a").click()
    expect(page.locator("mark")).to_have_text(["MDM2", "p53", "TP53"])
    for label, url in {
        "PubMed 1000001": "https://pubmed.ncbi.nlm.nih.gov/1000001/",
        "doi:10.5555/1000001#x": "https://doi.org/10.5555/1000001%23x",
        "UniProt:Q00987": "https://www.uniprot.org/uniprotkb/Q00987",
    }.items():
        expect(page.get_by_role("link", name=label)).to_have_attribute("href", url)


def test_filters_and_download(page):
    page.goto("/search?q=TP53")
    page.locator(".chart rect").last.click()
    expect(page.locator(".hit h2")).to_have_text(["Staining"])
    page.get_by_text("from 2020").click()
    page.get_by_text("Options").click()
    page.get_by_role("textbox", name="Without this protein").fill("MDM2")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".hit")).to_have_count(2)
    page.locator("#forms").get_by_text("Trp53").click()
    expect(page.locator(".hit mark")).to_have_text(["Trp53"])
    with page.expect_download() as download:
        page.get_by_role("link", name="articles", exact=True).click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["query"], row["article"], row["title"]) for row in rows] == [("TP53", "1000002", "'=1+1")]


def test_no_hits_are_explained(page):
    page.goto("/search?q=IMPACT")
    expect(page.locator("#set-aside")).to_contain_text("1 article set aside")
    page.get_by_role("link", name="See why").click()
    expect(page.locator(".hit .sentence")).to_contain_text(["This had a large impact on growth."])
    page.goto("/search?q=TP53&section=methods")
    page.locator("#emptied").get_by_text("3 articles with TP53").click()
    expect(page.locator(".hit")).to_have_count(3)
    page.goto("/search?q=MDN2")
    page.locator("#suggestions a").first.click()
    expect(page.locator(".hit mark")).to_have_text(["MDM2"])


@pytest.mark.parametrize(
    "path",
    [
        "/search?q=p53",
        "/related?q=p53",
        f"/set-aside?q=p53&not={MARKUP}",
        "/article?id=1000001",
        f'/search?q=">{MARKUP}&not=">{MARKUP}',
    ],
)
def test_markup_stays_text_and_fits_a_phone(page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(path)
    expect(page.locator("main")).to_contain_text(MARKUP)
    expect(page.locator("[onfocus]")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_pasted_text_and_uploads_are_marked(page):
    page.goto("/tag")
    page.get_by_label("Paste text").fill(f"The 𝛼 helix of MDM2 binds p53.\n\n{MARKUP}")
    page.get_by_role("button", name="Mark names").click()
    expect(page.locator("mark")).to_have_text(["MDM2", "p53"])
    expect(page.locator(".text")).to_contain_text(MARKUP)
    page.goto("/tag")
    file = {"name": f"{MARKUP}.txt", "mimeType": "text/plain", "buffer": b"The kinase ATM is active."}
    page.get_by_label("choose a file").set_input_files(file)
    page.get_by_role("button", name="Mark names").click()
    expect(page.locator("mark")).to_have_text(["ATM"])
    expect(page.locator("[onfocus]")).to_have_count(0)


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


def test_an_alternative_leads_to_its_own_gene(index, write):
    index.add(
        write("human.txt", "In human tumours the cadherin CDH1 is lost."),
        write("yeast.txt", "In budding yeast, Cdh1 targets the cyclin Clb2."),
    )
    client = protdex.web_app(index).test_client()
    first = client.get("/api/search?q=CDH1").json["alternatives"][0]
    link = re.search(r'id="candidates">.*?href="(.*?)"', client.get("/search?q=CDH1").text, re.DOTALL)[1]
    found = client.get(f"/api{link}").json
    assert (found["gene"], found["articles"]) == (first["gene"], first["articles"])
    assert [hit["article"] for hit in found["hits"]] == ["yeast"]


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
    [("/static/site.js", "text/javascript"), ("/static/site.css", "text/css"), ("/article.css", "text/css")],
)
def test_media_types_do_not_come_from_the_system(client, monkeypatch, path, media_type):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    with client.get(path) as response:
        assert (response.status_code, response.mimetype) == (200, media_type)
