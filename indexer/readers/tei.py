"""TEI, as GROBID writes it for a PDF."""

from lxml import etree

from protdex.indexer.article import Article, Markup, identifiers, section_of_heading, year_in
from protdex.indexer.markup.marks import END, END_SUPERSCRIPT, START, SUPERSCRIPT, to_article
from protdex.indexer.markup.xmltree import (
    Element,
    enclose,
    field,
    lift_from_paragraph,
    mark_citations,
    sections_text,
)

_BLOCKS = ("{*}p", "{*}head", "{*}cell", "{*}item", "{*}figDesc", "{*}note", "{*}formula", "{*}term")


def read_tei(tei: Element, source: str) -> Article:
    """The article of one <TEI> element, which is changed in the reading."""
    etree.strip_elements(tei, "{*}listBibl", "{*}label", with_tail=False)
    about = "{*}teiHeader/{*}fileDesc/"
    ids = {id_.get("type", "").lower(): id_.text for id_ in tei.iterfind(about + "{*}sourceDesc//{*}idno")}
    date = tei.find(about + "/{*}date[@when]")
    journal = field(tei, about + "{*}sourceDesc//{*}monogr/{*}title")

    # GROBID does not nest sections, so a subsection has the kind of the last heading that told one.
    section = None
    for part in tei.iterfind("{*}text/{*}body/{*}div"):
        section = section_of_heading(field(part, "{*}head")) or section
        enclose([part], START[section or "other"], END)
    mark_citations([link for link in tei.iter("{*}ref") if link.get("type") == "bibr"])
    raised = [run for run in tei.iter("{*}hi") if "sup" in run.get("rend", "")]
    enclose(raised, SUPERSCRIPT, END_SUPERSCRIPT)
    enclose(tei.iter("{*}s", "{*}lb"), "", " ")
    for aside in list(tei.iter("{*}figure", "{*}note")):
        lift_from_paragraph(aside)
    enclose(tei.iter(*_BLOCKS))
    for figure in tei.iter("{*}figure"):
        enclose([figure], START["table" if figure.get("type") == "table" else "caption"], END)
    marked = sections_text(
        tei.findall(about + "{*}titleStmt/{*}title")[:1],
        tei.findall("{*}teiHeader/{*}profileDesc/{*}abstract"),
        [*tei.iterfind("{*}teiHeader/{*}profileDesc/{*}textClass"), *tei.iterfind("{*}text")],
    )
    return to_article(
        marked,
        source,
        **identifiers(ids.get("pmid"), ids.get("pmcid"), ids.get("doi")),
        year=None if date is None else year_in(date.get("when")),
        journal=journal,
        markup=Markup.TEXT,  # better than the PDF that it was made from, and worse than the publisher's own markup
        full_text=tei.find("{*}text/{*}body//{*}p") is not None,
    )
