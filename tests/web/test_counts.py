"""Every count on a page is what its link or its download gives."""

import base64
import csv
import io
import re

import pytest
import rispy
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

STARTS = [
    *(f"/search?q={each}" for each in ("BAX", "p53", "CDH1", "Cdh1", "ERK", "ERK&family=1", "GFP", "IMPACT")),
    *(f"/search?q=BAX&{each}" for each in ("not=BID", "form=Bax", "role=subject", "species=mouse", "strict=1")),
    *(
        f"/search?q=BAX&{each}"
        for each in ("beside=BCL2&from_year=2012", "and=BID&same_sentence=1", "strict=1&to_year=1")
    ),
    "/related?q=BAX&not=BID",
    "/set-aside?q=IMPACT",
    "/genes?name=BAX&name=BCL2&name=BID&name=IMPACT&name=p53&name=MDM2",
    "/genes?name=BAX&name=BCL2&name=BID&species=human&role=subject&not=BID",
    "/article?id=2000001",
]


def rows_behind(client, address):
    if address.startswith("data:"):
        return len(list(csv.DictReader(io.StringIO(base64.b64decode(address.partition(",")[2]).decode()))))
    answer = client.get(address)
    assert answer.status_code == 200, address
    if ".csv?" in address:
        return len(list(csv.DictReader(io.StringIO(answer.text))))
    if ".ris?" in address:
        return len(rispy.loads(answer.text))
    if ".bib?" in address:
        return len(re.findall(r"(?m)^@", answer.text))
    page = LexborHTMLParser(answer.text)
    following = page.css_first("[rel=next]")
    return len(page.css(".hit")) + (rows_behind(client, following.attributes["href"]) if following else 0)


def test_every_counted_link_gives_its_count(browser, address, client):
    page, followed = browser.new_page(base_url=address), 0
    for start in STARTS:
        page.goto(start)
        expect(page.get_by_text("Counting…")).to_have_count(0)
        links = "links => links.map(it => [it.getAttribute('href'), it.dataset.count, it.textContent])"
        for target, count, text in page.locator("a[data-count]").evaluate_all(links):
            assert rows_behind(client, target.replace(address, "/")) == int(count), (start, target)
            assert count in text or not re.search(r"\d", text)
            followed += 1
        # No other link shows a count. Those of an article's proteins are held below.
        assert page.locator("a:not([data-count], [data-protein]) .count, td.number a:not([data-count])").count() == 0
    page.close()
    assert followed > 150


@pytest.mark.parametrize("query", ["p53", "AKT1", "ERK&family=1", "dopamine", "BAX&form=Bax"])
def test_mentions_are_the_marks_that_the_reader_steps_through(client, query):
    hits = LexborHTMLParser(client.get(f"/search?q={query}").text).css("a[data-mentions]")
    assert hits
    for hit in hits:
        article = LexborHTMLParser(client.get(hit.attributes["href"]).text)
        assert len(article.css("mark.sought")) == int(hit.attributes["data-mentions"])
        for entry in article.css("a[data-protein]"):
            marks = article.css(f"mark[data-proteins~='{entry.attributes['data-protein']}']")
            assert len(marks) == int(entry.css_first(".count").text())
