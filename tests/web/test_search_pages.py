import csv

import openpyxl
import pytest
from playwright.sync_api import expect
from small_site import MARKUP


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def search(page, name):
    page.get_by_role("combobox").fill(name)
    page.use(button(page, "Search"))


def set_option(page, label, value):
    page.use(page.get_by_text("Options"))
    page.get_by_label(label).last.fill(value)
    expect(button(page, "Apply")).to_be_in_viewport()
    page.use(button(page, "Apply"))


def total(page, articles):
    expect(page.locator("#total")).to_contain_text(f"{articles} article")


def test_from_the_search_box_to_an_article(page):
    page.goto("/")
    page.get_by_role("combobox").press_sequentially("md")
    expect(page.locator("#names option")).to_have_attribute("value", "MDM2")
    search(page, "TP53")
    expect(page).to_have_url("/search?q=TP53")
    expect(page.locator("#total")).to_have_text("3 articles, 4 mentions")
    expect(page.locator("#gene")).to_contain_text("TP53, tumor protein p53, of Homo sapiens")
    expect(page.locator(".chart rect")).to_have_count(3)
    page.use(page.locator("#related a", has_text="MDM2"))
    expect(page.locator(".hit mark")).to_have_text(["MDM2", "p53", "TP53"])
    page.use(page.locator(".hit h2 a"))
    expect(page.locator("mark")).to_have_text(["MDM2", "p53", "TP53"])
    for label, url in {
        "PubMed 1000001": "https://pubmed.ncbi.nlm.nih.gov/1000001/",
        "doi:10.5555/1000001#x": "https://doi.org/10.5555/1000001%23x",
        "UniProt:Q00987": "https://www.uniprot.org/uniprotkb/Q00987",
    }.items():
        expect(link(page, label)).to_have_attribute("href", url)


def test_another_name_starts_without_the_filters_also_after_back(page):
    page.goto("/search?q=BAX")
    set_option(page, "With this protein", "BID")
    total(page, 8)
    page.go_back()
    total(page, 24)
    search(page, "BCL2")
    expect(page).to_have_url("/search?q=BCL2")
    page.goto("/search?q=BAX&strict=1")
    search(page, "TP53")
    expect(page).to_have_url("/search?q=TP53")


def test_options_that_are_open_go_with_another_name(page):
    page.goto("/search?q=BAX&form=Bax&and=BID")
    page.use(page.get_by_text("Options"))
    search(page, "BCL2")
    expect(page).to_have_url("/search?q=BCL2&and=BID")


def test_a_form_stays_when_a_year_is_set(page):
    page.goto("/search?q=BAX")
    page.use(page.locator("#forms a").last)
    set_option(page, "From year", "2013")
    expect(page.locator(".filters a")).to_have_text(["form: Bax ×", "from 2013 ×"])
    total(page, 2)


def test_a_partner_gives_its_count_under_a_filter(page):
    page.goto("/search?q=BAX&not=BID")
    expect(page.locator("#related a")).to_have_text("8BCL2")
    page.use(page.locator("#related a"))
    total(page, 8)


def test_a_filter_box_takes_several_names_and_says_which_is_unknown(page):
    page.goto("/search?q=BAX")
    set_option(page, "With this protein", "BCL2, BID")
    expect(page.locator(".filters a")).to_have_text(["with BCL2 ×", "with BID ×"])
    total(page, 4)
    set_option(page, "Without this protein", "MDM22")
    expect(page.locator(".unknown")).to_contain_text(
        "MDM22 is no known gene, so it is sought as it is spelled. Did you mean MDM2?"
    )


def test_words_have_any_case_and_a_bare_star_is_refused(page):
    page.goto("/search?q=BAX")
    for words, articles in (("apoptosis or senescence", 24), ("dna damage", 12)):
        set_option(page, "With these words", words)
        total(page, articles)
    set_option(page, "With these words", "*")
    expect(page.get_by_role("alert")).to_contain_text("Write some letters")
    page.goto("/search?q=BAX")
    total(page, 24)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("interferon gama", "interferon gamma"),
        ("brain derived neurotropic factor", "brain-derived neurotrophic factor"),
    ],
)
def test_a_slip_gets_the_right_spelling(page, typed, meant):
    page.goto(f"/search?q={typed}")
    expect(page.locator("#suggestions a")).to_have_text([meant])
    page.use(page.locator("#suggestions a"))
    total(page, 1)


def test_page_numbers_and_the_way_back_to_one(page):
    page.goto("/search?q=BAX&per_page=1")
    page.use(link(page, "Page 20"))
    page.use(link(page, "Page 19"))
    page.use(page.locator(".hit h2 a"))
    page.use(link(page, "← Articles on BAX"))
    expect(page.locator(".pager [aria-current]")).to_have_text("19")


def test_downloads_are_named_for_their_searches(page):
    for query, name in (("TP53&not=MDM2&form=Trp53", "TP53-not-MDM2-Trp53"), ("BAX", "BAX")):
        page.goto(f"/search?q={query}")
        with page.expect_download() as download:
            page.use(link(page, "articles"))
        assert download.value.suggested_filename == f"{name}-articles.csv"
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        assert [row["title"] for row in rows] == ["'=1+1"] or len(rows) == 24


def test_other_genes_members_roles_and_organisms_are_choices(page):
    page.goto("/search?q=CDH1")
    expect(page.locator("#candidates a").first).to_contain_text("1 articleCDH1")
    page.use(page.locator("#candidates a").first)
    expect(page.locator("#gene")).to_contain_text("Saccharomyces cerevisiae")
    page.goto("/search?q=ERK")
    expect(page.locator("#gene")).to_contain_text("the family or complex ERK")
    expect(page.locator("#members b")).to_have_text(["MAPK1", "MAPK3"])
    page.use(link(page, "Add them all to this search"))
    total(page, 2)
    page.goto("/search?q=BAX")
    page.use(page.locator("#organisms a", has_text="Mus musculus"))
    total(page, 6)
    page.use(page.locator("#roles a", has_text="subject"))
    expect(page.locator(".filters a")).to_have_text(["in Mus musculus ×", "as subject ×"])


def test_no_hits_are_explained(page):
    page.goto("/search?q=IMPACT")
    expect(page.locator("#set-aside")).to_contain_text("1 article set aside")
    page.use(link(page, "See why"))
    expect(page.locator(".hit .sentence")).to_contain_text(["This had a large impact on growth."])
    page.use(page.locator(".hit h2 a"))
    expect(page.locator("mark.current")).to_have_text("impact")
    page.goto("/search?q=TP53&section=methods")
    page.use(link(page, "3 articles with TP53"))
    total(page, 3)


@pytest.mark.parametrize("typed", ["BAX, BID", "p53 Mdm2"])
def test_several_genes_in_the_box_are_a_list(page, typed):
    page.goto("/")
    search(page, typed)
    expect(page.locator("#genes tbody")).to_have_count(2)


def test_a_pasted_table_is_a_sortable_report_with_its_workbook(page):
    page.goto("/genes")
    page.get_by_label("Paste a list").fill(f"gene\tfold\tnote\nTP53\t-2\t{MARKUP}\nBAX\t10\t\nMDM22\t3\t\n2-Sep\t\t")
    page.use(button(page, "Make the report"))
    names = page.locator("#genes tbody tr:first-child td:first-child")
    expect(page.locator("#doubts b")).to_have_text(["MDM22", "2-Sep"])
    expect(page.locator("#genes")).to_contain_text(MARKUP)
    page.use(page.get_by_role("button", name="fold"))
    expect(names).to_have_text(["TP53", "MDM22", "BAX", "2-Sep"])
    page.use(page.get_by_role("button", name="Articles"))
    expect(names).to_have_text(["BAX", "TP53", "MDM22", "2-Sep"])
    with page.expect_download() as download:
        page.use(link(page, "the workbook"))
    with download.value.path().open("rb") as file:
        assert list(openpyxl.load_workbook(file).active.values)[1][:4] == ("TP53", -2, MARKUP, "TP53")
    page.use(page.locator("#genes a[data-count]").first)
    total(page, 24)
    page.go_back()
    expect(names).to_have_count(4)
    expect(page.locator("[onfocus]")).to_have_count(0)


def test_an_uploaded_list_with_an_organism_and_its_page_as_a_file(page, tmp_path):
    page.goto("/genes")
    page.get_by_label("choose a file").set_input_files(
        {"name": "screen.csv", "mimeType": "text/csv", "buffer": b"Trp53\nBax\n"}
    )
    page.get_by_label("Organism").last.select_option("mouse")
    page.use(button(page, "Report on the file"))
    expect(page.locator("#genes tr:first-child td:nth-child(3)")).to_have_text(["1", "6"])
    with page.expect_download() as download:
        page.use(link(page, "this page as one file"))
    assert download.value.suggested_filename == "screen-report.html"
    download.value.save_as(path := tmp_path / "report.html")
    page.goto(path.as_uri())
    page.use(page.get_by_role("button", name="Articles"))
    expect(page.locator("#genes .gene b")).to_have_text(["Bax", "Trp53"])
