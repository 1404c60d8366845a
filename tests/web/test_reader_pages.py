import csv
import http.server
import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from small_site import MARKUP

import protdex

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def button(page, name):
    return page.get_by_role("button", name=name).last


def is_at(page, label, text):
    expect(page.locator(".steps p")).to_have_text(label)
    expect(page.locator("mark.current")).to_have_text(text)
    for each in ("mark.current", ".steps"):
        expect(page.locator(each)).to_be_in_viewport()


@pytest.fixture
def file_address(library, tmp_path):
    with (path := tmp_path / "marked.html").open("wb") as file:
        articles = [*library.articles("2000001"), *library.articles("1000001")]
        protdex.write_annotated(protdex.tag(articles).articles(), file, "html")
    return path.as_uri()


def test_an_article_opens_at_the_first_mention_and_steps_through_them(page):
    page.goto("/search?q=AKT1")
    page.use(page.locator(".hit h2 a"))
    is_at(page, "AKT1 1 of 3", "AKT1")
    page.use(button(page, "Next"))
    is_at(page, "AKT1 2 of 3", "AKT1")
    page.keyboard.press("n")
    is_at(page, "AKT1 3 of 3", "Akt1")
    page.keyboard.press("n")
    page.use(button(page, "Previous"))
    page.keyboard.press("p")
    is_at(page, "AKT1 2 of 3", "AKT1")


@pytest.mark.parametrize("as_file", [False, True])
def test_the_list_the_contents_and_the_structure(page, file_address, as_file):
    page.goto(file_address if as_file else "/article?id=2000001")
    if as_file:
        expect(page.locator(".articles")).to_be_in_viewport()
        expect(page.locator(".articles a")).to_have_text(["A long study", f"{MARKUP} binding"])
    article = page.locator("#article-1")
    expect(article.locator(".legend")).to_contain_text("its gene is in doubt")
    page.use(article.get_by_text("Contents"))
    page.use(article.get_by_role("link", name="Signalling"))
    expect(article.get_by_role("heading", name="Signalling", level=3)).to_be_in_viewport()
    expect(article.get_by_role("heading", name="Results", level=2)).to_have_count(1)
    expect(article.locator("sup")).to_have_text("2+")
    expect(article.locator("tr").last.locator("td")).to_have_text(["PTEN", "", "high"])
    page.use(button(page, "Proteins"))
    entries = article.locator(".proteins li")
    expect(entries.first).to_be_in_viewport()
    expect(entries.first).to_contain_text(re.compile(r"AKT1 3\s+(subject|mention) Homo sapiens\s+as Akt1"))
    expect(entries.filter(has_text="GFP")).to_contain_text("No gene")
    page.use(entries.locator("a.name", has_text="PTEN"))
    is_at(page, "PTEN 1 of 2", "PTEN")
    page.use(entries.locator("a.name", has_text="MAPK1"))
    is_at(page, "MAPK1 1 of 1", "ERK1/2")
    with page.expect_download() as download:
        page.use(article.locator("a.names"))
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (rows[0]["name"], rows[0]["symbol"], rows[0]["mentions"]) == ("AKT1", "AKT1", "2")
    expect(article.locator("a.names")).to_have_text(f"Download {len(rows)} names as a table")


def test_words_that_are_no_protein_are_highlighted_and_not_listed(page):
    page.goto("/search?q=dopamine")
    page.use(page.locator(".hit h2 a"))
    is_at(page, "dopamine 1 of 1", "dopamine")
    expect(page.locator(".proteins")).not_to_contain_text("dopamine")


def test_a_mention_is_corrected_and_the_correction_undone(page, library):
    page.goto("/article?id=3000001&q=BCL2")
    page.use(button(page, "Correct"))
    page.get_by_label("Another gene").fill("XYZZY")
    page.use(button(page, "Save this gene"))
    expect(page.get_by_role("alert")).to_contain_text("XYZZY, which is no known gene")
    page.get_by_label("Another gene").fill("ATM")
    page.keyboard.press("Enter")
    expect(page.locator("#corrected")).to_contain_text("BCL2 means ATM in 3000001.")
    expect(page.locator(".proteins b")).to_have_text(["BAX", "ATM"])
    assert [hit.article for hit in library.search("ATM")] == ["3000001"]
    page.use(button(page, "Undo"))
    expect(page.locator(".proteins b")).to_have_text(["BAX", "BCL2"])
    page.locator("mark", has_text="BAX").click()
    page.keyboard.press("c")
    page.use(page.get_by_label("everywhere"), "Space")
    page.use(button(page, "Not a protein"))
    expect(page.locator("mark")).to_have_text(["BCL2"])
    page.goto("/search?q=BAX")
    expect(page.locator("#total")).to_contain_text("6 articles")
    page.use(page.get_by_role("link", name="Corrections"))
    page.use(button(page, "Undo the correction of BAX"))
    expect(page.locator(".corrections")).to_have_text("The index has none.")


def test_a_missed_name_is_added_and_markup_in_it_stays_text(page):
    page.goto("/corrections")
    for name, means in ((MARKUP, "none"), ("dopamine", "ATM")):
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Means").fill(means)
        page.use(button(page, "Save"))
        expect(page.locator(".corrections b").first).to_have_text(name)
    expect(page.locator("[onfocus]")).to_have_count(0)
    page.goto("/search?q=ATM")
    expect(page.locator(".hit mark")).to_have_text(["dopamine"])


def test_another_site_cannot_post_a_correction(browser, address, library):
    class OtherSite(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            fields = "<input name=name value=BAX><input name=means value=none><button>Go</button>"
            self.wfile.write(f"<!doctype html><form method=post action={address}corrections>{fields}</form>".encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        button(page, "Go").click()
        expect(page.get_by_role("alert")).to_contain_text("sent from another site")
        page.close()
        other.shutdown()
    assert not library.corrections()


def test_an_upload_then_back_then_pasted_text_and_an_image(page):
    def upload(name, content):
        page.get_by_label("choose a file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        page.use(button(page, "Mark the file"))

    page.goto("/tag")
    upload(f"{MARKUP}.txt", b"The kinase ATM is active.")
    expect(page.locator("mark")).to_have_text(["ATM"])
    expect(page.locator("a.names")).to_have_text("Download 1 name as a table")
    expect(page.locator("[onfocus]")).to_have_count(0)
    page.go_back()
    page.get_by_label("Paste text").fill(f"The 𝛼 helix of MDM2 binds p53.\n\n{MARKUP}")
    page.use(button(page, "Mark names"))
    expect(page.locator("mark")).to_have_text(["MDM2", "p53"])
    expect(page.locator(".text")).to_contain_text(MARKUP)
    page.go_back()
    upload("figure.png", PNG)
    expect(page.get_by_role("alert")).to_contain_text("is an image")
    expect(page.get_by_role("alert")).not_to_contain_text("--")


@pytest.mark.parametrize(
    "path",
    [
        "/search?q=p53",
        "/related?q=p53",
        f"/set-aside?q=p53&not={MARKUP}",
        "/article?id=1000001",
        f'/search?q=">{MARKUP}&not=">{MARKUP}&strict=1',
        f"/genes?name=p53&name={MARKUP}",
    ],
)
def test_markup_stays_text(page, path):
    page.goto(path)
    expect(page.locator("main")).to_contain_text(MARKUP)
    expect(page.locator("[onfocus]")).to_have_count(0)


def test_large_text_keeps_the_headers_words_whole(page):
    page.goto("/search?q=BAX")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.locator(".top a").evaluate_all("links => links.map(it => it.offsetHeight < 2.4 * 32)") == [True] * 5


def test_no_page_has_a_serious_fault_of_accessibility(page, library, file_address):
    """The desktop is dark, and the phone light. The colours are the same at any width."""
    page.emulate_media(color_scheme="dark" if page.viewport_size["width"] > 400 else "light")
    library.correct("GFP", "none", "1000001")
    views = dict.fromkeys(["/", "/related?q=BAX", "/set-aside?q=IMPACT", "/genes", "/tag", "/corrections", "/nowhere"])
    views |= dict.fromkeys(["/search?q=CDH1", "/search?q=ERK&and=MDM22", file_address])
    views |= {"/search?q=BAX&per_page=6": "summary", "/article?id=2000001&q=AKT1": ".correct"}
    views |= dict.fromkeys(["/genes?name=BAX&name=BCL2&name=p53&name=MDM2&name=MDM22", "/article?id=2000002&q=CDH1"])
    for path, opened in views.items():
        page.goto(path)
        expect(page.get_by_text("Counting…")).to_have_count(0)
        if opened:
            page.use(page.locator(opened).first)
        findings = Axe().run(page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"]) for each in findings if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], path
