"""Articles with their names marked, for the web pages and for one HTML file alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from protdex.indexer.article import Section
from protdex.lookup.mentions.results import Annotated, Mention
from protdex.lookup.output.links import article_links, gene_links
from protdex.lookup.output.passages import Passage, apart, passages
from protdex.lookup.output.templating import templates

_HEADING = re.compile(r"[^\n]{0,119}[^\s.:;,?!)\]]")  # a short line that does not end as a sentence does
_UNSHOWN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class TextRun(NamedTuple):
    """A run of a paragraph's text."""

    text: str
    mention: Mention | None = None
    matched: bool = False


class Paragraph(NamedTuple):
    """A paragraph or heading, as runs of text."""

    parts: list[TextRun]
    is_heading: bool


class Protein(NamedTuple):
    """An article's mentions of one gene, or of one name that is linked to none."""

    label: str
    spellings: list[str]
    identifiers: list[str]
    mentions: int
    first: int  # the start of the first


class Marked(NamedTuple):
    """An article, ready for the `marked_article` macro."""

    title: list[TextRun]
    sections: list[tuple[Section, list[Paragraph]]]
    proteins: list[Protein]
    first_match: int | None


def _parts(passage: Passage, matched: set[int]) -> list[TextRun]:
    text, parts, done = _UNSHOWN.sub(" ", passage.text), list[TextRun](), 0
    for mention in passage.mentions:
        start, end = mention.start - passage.start, mention.end - passage.start
        parts += TextRun(text[done:start]), TextRun(text[start:end], mention, mention.start in matched)
        done = end
    return [*parts, TextRun(text[done:])]


def _proteins(mentions: Iterable[Mention]) -> list[Protein]:
    groups: dict[str, list[Mention]] = {}
    for mention in mentions:
        groups.setdefault(mention.symbol or mention.name, []).append(mention)
    proteins = (
        Protein(
            label,
            list(dict.fromkeys(each.name for each in its if each.name != label)),
            list(dict.fromkeys(identifier for each in its for identifier in each.identifiers)),
            len(its),
            its[0].start,
        )
        for label, its in groups.items()
    )
    return sorted(proteins, key=lambda each: -each.mentions)


def mark(annotated: Annotated, matched: Sequence[tuple[int, int]] = ()) -> Marked:
    """An article laid out for its template. `matched` has the spans of a search's mentions.

    Those stand out, also where the recogniser found no name.
    """
    article, mentions = annotated
    covered = {offset for start, end in matched for offset in range(start, end)}
    named = {offset for each in mentions for offset in range(each.start, each.end)} if matched else set()
    missed = [
        Mention(article.id, start, end, text, text, "other", "", article.source, None, "", (), None, None)
        for start, end in matched
        if named.isdisjoint(range(start, end)) and (text := article.text[start:end])
    ]
    mentions = apart([*mentions, *missed])
    starts = {each.start for each in mentions if not covered.isdisjoint(range(each.start, each.end))}
    body, title = list(passages(Annotated(article, mentions))), [TextRun(article.title or article.id)]
    if body and body[0].text.strip() == article.title:
        title = _parts(body.pop(0), starts)
    sections = [
        (section, [Paragraph(_parts(p, starts), section != "table" and bool(_HEADING.fullmatch(p.text))) for p in run])
        for section, run in groupby(body, key=lambda passage: passage.section)
    ]
    return Marked(title, sections, _proteins(mentions), min(starts, default=None))


PAGE_FUNCTIONS = {"mark": mark, "article_links": article_links, "gene_links": gene_links}


def marked_file(articles: Iterable[Annotated]) -> Iterator[str]:
    """One page that needs no other file and runs no script, in pieces."""
    (environment := templates()).globals.update(PAGE_FUNCTIONS)
    return environment.get_template("marked_file.html").generate(articles=articles)
