"""Articles with their names marked, for the web pages and for one HTML file alike."""

import re
from base64 import b64encode
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from protdex.indexer.article import Article, Section
from protdex.indexer.native.ranges import overlap, range_of
from protdex.indexer.text.words import code_points, encode
from protdex.lookup.annotated.passages import Passage, apart, passages
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.genes.organisms import BY_TAXON, NO_ORGANISM, is_mammal, taxon_name
from protdex.lookup.mentions.results import Annotated, Mention, NameCount
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.output.delimited import render
from protdex.lookup.output.inline import Mark, inline
from protdex.lookup.output.templating import templates
from protdex.lookup.rows import Rows

_HEADING = re.compile(r"[^\n]{0,119}[^\s.:;,?!)\]]")  # a short line that does not end as a sentence does
_SURE = 0.8  # the confidence under which a gene is shown as in doubt


class Paragraph(NamedTuple):
    """A paragraph, a heading or a table."""

    start: int
    html: Markup
    level: int = 0  # of a heading
    rows: Sequence[Sequence[Markup]] = ()  # of a table
    text: str = ""  # of a heading


class Protein(NamedTuple):
    """An article's mentions of one gene, or of one name that is linked to none."""

    label: str
    query: str
    spellings: list[str]
    organisms: list[str]
    identifiers: list[str]
    role: str
    doubt: str  # why it has no gene, or that its gene is not sure
    mentions: int
    first: int  # the start of the first


class Marked(NamedTuple):
    """An article, ready for the `marked_article` macro."""

    title: Markup
    sections: list[tuple[Section, list[Paragraph]]]
    proteins: list[Protein]
    names: int
    names_table: str  # as a data: address, so that it needs no server


def _protein_key(mention: Mention) -> tuple[str, str]:
    """Mammals' orthologs share a symbol and are one gene here. Another organism's gene may only spell the same."""
    if not mention.symbol:
        return "", gene_key(mention.name)
    return mention.symbol, "" if is_mammal(BY_TAXON.get(mention.taxon, NO_ORGANISM)) else mention.taxon


def _is_in_doubt(mention: Mention) -> bool:
    return bool(mention.symbol) and (mention.confidence or 1) < _SURE


def _protein(mentions: Sequence[Mention], marks: Sequence[int]) -> Protein:
    first, spellings = mentions[0], [name for name, _ in Counter(each.name for each in mentions).most_common()]
    label, doubt = first.symbol or spellings[0], ""
    if not first.symbol:
        doubt = f"No gene, since {first.reason}" if first.reason else "No gene"
    elif all(map(_is_in_doubt, mentions)):
        doubt = f"In doubt: {max(each.confidence or 0 for each in mentions):.0%} sure of this gene"
    return Protein(
        label,
        f"{label} ({first.identifiers[0]})" if first.identifiers else label,
        [each for each in spellings if each != label],
        list(dict.fromkeys(taxon_name(each.taxon) for each in mentions if each.taxon)),
        list(dict.fromkeys(identifier for each in mentions for identifier in each.identifiers)),
        min((each.role for each in mentions if each.role), key=ROLES.index, default=""),
        doubt,
        len(marks),
        marks[0],
    )


def _tag(mention: Mention, number: int, proteins: Mapping[int, str], is_sought: bool) -> str:
    """The tag of a mark, which tells the script its name for each of its proteins. Mere words have none."""
    numbers, names = " ".join(map(str, proteins)), "\t".join(proteins.values()) or mention.name
    kind = (
        "words" if not numbers else "unlinked" if not mention.symbol else "unsure" if _is_in_doubt(mention) else "gene"
    )
    gene = " ".join(filter(None, (mention.symbol, mention.taxon and f"({taxon_name(mention.taxon)})")))
    about = ": ".join(
        filter(None, (gene or ("A protein with no gene" if numbers else "Not taken for a protein"), mention.reason))
    )
    return (
        f'<mark id="m{number}-{mention.start}" class="{kind}{" sought" * is_sought}" data-proteins="{numbers}" '
        f'data-names="{escape(names)}" title="{escape(about)}">'
    )


def _marks(
    annotated: Annotated, matched: Sequence[tuple[int, int]], number: int
) -> tuple[dict[int, Mark], list[Mention], list[Protein]]:
    """The marks by their starts, the mentions that have them, and the proteins. A list's members share a mark."""
    article, mentions = annotated
    bounds = np.array([each[1:3] for each in mentions], np.int64).reshape(-1, 2).T
    sought = np.array(sorted(matched), np.int64).reshape(-1, 2).T
    words = [
        Mention(article.id, start, end, text, text, "other", "", article.source, None, "", (), None, None)
        for start, end in sought.T[~overlap(*sought, *bounds)].tolist()
        if (text := article.text[start:end])
    ]
    shown = apart([*mentions, *words])
    starts, ends = np.array([each[1:3] for each in shown], np.int64).reshape(-1, 2).T
    groups = defaultdict[tuple[str, str], list[tuple[Mention, int]]](list)
    for mention, mark in zip(mentions, starts[range_of(starts, bounds[0])].tolist(), strict=True):
        groups[_protein_key(mention)].append((mention, mark))
    proteins, of_mark = list[Protein](), defaultdict[int, dict[int, str]](dict)
    for group in sorted(groups.values(), key=len, reverse=True):
        for mention, mark in group:
            of_mark[mark].setdefault(len(proteins), mention.name)
        proteins.append(_protein([mention for mention, _ in group], sorted({mark for _, mark in group})))
    pairs = zip(shown, overlap(starts, ends, *sought).tolist(), strict=True)
    marks = {it.start: (it.start, it.end, _tag(it, number, of_mark[it.start], is_sought)) for it, is_sought in pairs}
    return marks, shown, proteins


class _Layout:
    """Where an article's headings and table cells are, in code points."""

    def __init__(self, article: Article, marks: dict[int, Mark]) -> None:
        self._marks, utf8 = marks, np.frombuffer(article.utf8, np.uint8)
        offsets = [*(at for at, _ in article.headings), *(at for row in article.table_rows for at in row)]
        points = iter(code_points(utf8, np.array(offsets, np.int64)).tolist())
        self._levels = {next(points): level for _, level in article.headings}
        self._rows = [[next(points) for _ in row] for row in article.table_rows]
        self._row_starts = [row[0] for row in self._rows]

    def html(self, passage: Passage) -> Markup:
        """A passage with its marks."""
        return inline(passage.text, [self._marks[each.start] for each in passage.mentions], passage.start)

    def _row_of(self, passage: Passage) -> int:
        row = bisect_right(self._row_starts, passage.start) - 1
        return row if row >= 0 and passage.start < self._rows[row][-1] else -1

    def _cells(self, row: int, within: Iterable[Passage]) -> list[Markup]:
        cells: list[list[Markup]] = [[] for _ in self._rows[row][1:]]
        for passage in within:
            cells[bisect_right(self._rows[row], passage.start) - 1].append(self.html(passage))
        return [Markup("<br>").join(each) for each in cells]

    def _level(self, passage: Passage) -> int:
        """Plain text does not say which lines are headings."""
        if self._levels:
            return self._levels.get(passage.start, 0)
        return int(passage.section != "table" and bool(_HEADING.fullmatch(passage.text)))

    def paragraphs(self, run: Iterable[Passage]) -> Iterator[Paragraph]:
        """Some passages, with those of table rows gathered into tables."""
        for is_table, its in groupby(run, key=lambda passage: self._row_of(passage) >= 0):
            if is_table:
                yield Paragraph(0, Markup(), rows=[self._cells(*row) for row in groupby(its, self._row_of)])
            else:
                yield from (Paragraph(each.start, self.html(each), self._level(each), text=each.text) for each in its)


def _names_table(mentions: Sequence[Mention]) -> tuple[int, str]:
    """The number of the rows that `tag` gives for an article, and those rows as CSV for Excel."""
    firsts = {name: each._asdict() for name, each in {each.name: each for each in reversed(mentions)}.items()}
    rows = [
        NameCount._make(count if field == "mentions" else firsts[name][field] for field in NameCount._fields)
        for name, count in Counter(each.name for each in mentions).most_common()
    ]
    table = "".join(["\ufeff", *render(NameCount._fields, Rows.of(NameCount, rows).blocks, "csv")])
    return len(rows), f"data:text/csv;charset=utf-8;base64,{b64encode(encode(table)).decode()}"


def mark(annotated: Annotated, number: int, matched: Sequence[tuple[int, int]] = ()) -> Marked:
    """An article laid out for its template. Its number keeps the ids of several on a page apart.

    `matched` has the spans of a search's mentions. Those stand out, also where they are no protein.
    """
    article, (marks, shown, proteins) = annotated.article, _marks(annotated, matched, number)
    layout, body = _Layout(article, marks), list(passages(Annotated(article, shown)))
    has_title = body and body[0].text.strip() == article.title
    title = layout.html(body.pop(0)) if has_title else inline(article.title or article.id)
    sections = [(kind, list(layout.paragraphs(run))) for kind, run in groupby(body, key=lambda each: each.section)]
    return Marked(title, sections, proteins, *_names_table(annotated.mentions))


def marked_file(articles: Iterable[Annotated]) -> Iterator[str]:
    """One page that needs no other file, in pieces."""
    return templates(mark=mark).get_template("marked_file.html").generate(articles=articles)
