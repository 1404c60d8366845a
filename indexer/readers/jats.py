"""JATS, and the NLM formats before it, as PMC, Europe PMC and publishers give them."""

from lxml import etree

from protdex.indexer.article import Article, Markup, identifiers, section_of_heading, year_in
from protdex.indexer.markup.marks import BREAK, END, START, to_article
from protdex.indexer.markup.xmltree import (
    SUPERSCRIPTS,
    Element,
    drop_namespace,
    enclose,
    end_paragraphs,
    field,
    lift_from_paragraph,
    mark_citations,
    mark_superscript,
    sections_text,
)

_LEFT_OUT = (
    *("ref-list", "sub-article", "response", "element-citation", "mixed-citation", "object-id", "tex-math"),
    *("alt-text", "contrib-group", "permissions", "{*}annotation", "{*}annotation-xml"),
)
_FIGURES = ("fig", "fig-group", "supplementary-material", "media")
_FLOATS = (*_FIGURES, "table-wrap", "boxed-text", "fn")
# A block may interrupt running text. A line stands among others of its kind.
_BLOCKS = ("list", "def-list", "disp-formula", "disp-quote", "preformat", "code", "array", "boxed-text", "fn")
_AROUND = {
    **dict.fromkeys(_BLOCKS, (BREAK, BREAK)),
    **dict.fromkeys(_FIGURES, (START["caption"], END)),
    "table-wrap": (START["table"], END),
    "break": (" ", ""),
}
_LINES = ("p", "title", "label", "td", "th", "{*}entry", "term", "attrib", "kwd", "verse-line", "subtitle")
# Statements about the authors, whose initials read as gene symbols.
_AUTHOR_NOTES = ("con", "conflict", "COI-statement")


def read_jats(article: Element, source: str) -> Article:
    """The article of one <article> element, which is changed in the reading."""
    drop_namespace(article)
    etree.strip_elements(article, *_LEFT_OUT, with_tail=False)
    meta = next(article.iter("article-meta"), article)
    ids = {id_.get("pub-id-type"): id_.text for id_ in reversed(list(meta.iterchildren("article-id")))}
    known = identifiers(ids.get("pmid"), ids.get("pmcid") or ids.get("pmc"), ids.get("doi"))
    years = [year_in(year.text) for date in meta.iterchildren("pub-date") for year in date.iterchildren("year")]
    journal = field(article, "front/journal-meta//journal-title") or field(article, "front/journal-meta/journal-id")
    body = article.find("body")
    full_text = body is not None and next(body.iter("p"), None) is not None

    titles = [
        title for group in meta.iterchildren("title-group") for title in group.iterchildren("article-title", "subtitle")
    ]
    abstracts = list(meta.iterchildren("abstract", "trans-abstract"))
    rest = [*meta.iterchildren("kwd-group"), *article.iterchildren("body", "back", "floats-group", "floats-wrap")]
    for title in titles:
        etree.strip_elements(title, "xref", "fn", with_tail=False)
    if body is not None:
        _mark_sections(body)
    _mark(article)
    return to_article(
        sections_text(titles, abstracts, rest),
        source,
        **known,
        year=min(filter(None, years), default=None),
        journal=journal,
        markup=Markup.XML,
        full_text=full_text,
    )


def _mark_sections(body: Element) -> None:
    for part in body.iterchildren("sec"):
        section = section_of_heading(field(part, "title")) or section_of_heading(part.get("sec-type", ""))
        enclose([part], START[section or "other"], END)


def _mark(article: Element) -> None:
    """Each pass over the tree costs a twentieth of its parsing, so the rarer elements share one."""
    mark_citations([link for link in article.iter("xref") if link.get("ref-type") in ("bibr", "ref")])
    end_paragraphs(article.iter(*_LINES))
    for element in list(article.iter(*SUPERSCRIPTS, *_AROUND)):
        tag = element.tag
        if tag not in _AROUND:
            mark_superscript(element)
            continue
        if tag == "table-wrap":
            enclose(element.iter("p"))  # a cell may hold both loose text and paragraphs
        elif tag == "fn" and element.get("fn-type") in _AUTHOR_NOTES:
            element.clear(keep_tail=True)  # type: ignore[call-arg]
        if tag in _FLOATS:
            lift_from_paragraph(element)
        enclose([element], *_AROUND[tag])
