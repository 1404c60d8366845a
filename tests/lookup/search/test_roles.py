"""The part that a gene plays in each article, and the order and the excerpts that follow from it."""

import numpy as np
import pytest
from long_article import in_long_article

import protdex
from protdex.indexer.text.batch import Batch
from protdex.lookup.mentions.role_features import Proteins, context_rows

FINDING = "We show that loss of TP53 lets damaged cells divide, and that MDM2 is its main brake."
BLOT = "Blots were probed with rabbit anti-GAPDH (1:5000, Abcam) as a loading control."


@pytest.fixture
def library(index, write, jats):
    def article(name, year, title, abstract, results, methods=BLOT):
        filler = "".join(f"<p>{each}</p>" for each in in_long_article("").split("\n\n"))
        body = f"<sec><title>Results</title>{filler}<p>{results}</p></sec>"
        body += f"<sec><title>Methods</title><p>{methods}</p></sec>"
        return write(f"{name}.xml", jats(body, abstract, year, title))

    listed = "Many human genes changed, among them TP53, BRCA1 and ATM."
    index.add(
        article("about", 2015, "Human TP53 guards dividing cells", FINDING, "The human TP53 protein was lost."),
        article(
            "passing",
            2020,
            "Growth in the cold",
            "Cells grow slowly.",
            listed,
            f"Primers for human TP53 were bought. {BLOT}",
        ),
        article("enzyme", 2010, "Human GAPDH moonlights in the nucleus", "We show that GAPDH binds DNA.", listed),
    )
    return index


def roles_of(search):
    return {hit.article: hit.role for hit in search.hits()}


def test_a_gene_is_a_subject_a_mention_or_a_tool(library):
    assert roles_of(library.ask("TP53")) == {"about": "subject", "passing": "mention", "enzyme": "mention"}
    assert roles_of(library.ask("GAPDH")) == {"about": "tool", "passing": "tool", "enzyme": "subject"}


DRIVER = "We crossed the mice to Emx1-Cre animals, and counted Emx1-expressing cells in Emx1-Cre embryos. "
STUDIED = "Purified Emx1 bound the enhancer, and mutations in the homeodomain of Emx1 abolished its activity. "


@pytest.mark.parametrize(
    ("title", "results", "role"),
    [
        ("Growth of the mouse cortex", STUDIED, "subject"),
        ("Growth of the mouse cortex", DRIVER, "tool"),
        ("Emx1 in the mouse cortex", DRIVER, "subject"),
    ],
)
def test_dozens_of_mentions_as_a_driver_make_no_subject_unless_the_title_does(title, results, role):
    paragraphs = [("title", title), ("abstract", "It grows."), ("results", in_long_article(results * 30))]
    rows = protdex.tag(protdex.Article.from_paragraphs(paragraphs, "a"))
    assert {row.role for row in rows if row.name == "Emx1"} == {role}


def test_the_words_of_other_articles_are_no_context():
    def rows_of_gene(before, after):
        batch = Batch([protdex.Article(text, "a") for text in (before, b"TP53", after)])
        start = batch.article_bytes[1:2]
        return context_rows(batch, Proteins(start, start + 4, start, np.zeros(1, np.uint32))).tolist()

    assert rows_of_gene(b"Rabbit anti", b"positive cells") == rows_of_gene(b"Loss of", b"was lethal")


def test_tag_gives_the_roles_that_search_does(library):
    for rows in (protdex.tag(library), protdex.tag(library).mentions()):
        for row in rows:
            assert not row.identifiers or roles_of(library.ask(row.identifiers[0]))[row.article] == row.role


def test_roles_filter_and_are_counted(library, run):
    def search(*arguments, **more):
        return run("search", *arguments, "--index", library.folder, **more)

    assert [row["article"] for row in search("GAPDH", "--role", "subject", "--and", "TP53").rows] == ["enzyme"]
    (row,) = search("GAPDH", "--summary").rows
    assert (row["articles"], row["subject"], row["mention"], row["tool"]) == ("3", "1", "0", "2")
    assert "none is left by --role" in search("TP53", "--role", "tool").stderr
    assert "no roles" in search("TP53", "--role", "tool", "--strict", status=1).stderr


def test_orders(library, run):
    assert [hit.article for hit in library.search("TP53", sort="year")] == ["passing", "about", "enzyme"]
    assert library.search("GAPDH", sort="relevance")[0].article == "enzyme"
    listing = run("search", "TP53", "--format", "table", "--index", library.folder).stdout
    assert listing.startswith("Human TP53 guards")
    with pytest.raises(protdex.ProtdexError, match="not an order"):
        library.search("TP53", sort="size")


def test_an_excerpt_says_most_about_the_gene_and_has_the_other_protein(library):
    def excerpts(**options):
        return {hit.article: its.sentence for hit, (its,) in library.ask("TP53", **options).excerpts()}

    assert excerpts()["about"] == FINDING
    assert excerpts()["passing"].startswith("Many human genes")
    assert "MDM2" in excerpts(also=["MDM2"])["about"]


def test_the_subject_of_an_abstract_is_in_its_title_or_is_dwelt_on():
    text = "TP53 in the human liver\n\nThe ligase MDM2 rose, and MDM2 was active. Unlike BRCA1, MDM2 stayed high."
    roles = {row.name: row.role for row in protdex.tag(protdex.Article(text.encode(), "a"))}
    assert roles == {"TP53": "subject", "MDM2": "subject", "BRCA1": "mention"}
