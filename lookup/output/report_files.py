"""A gene list's report, as a workbook or as a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple

from markupsafe import Markup

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import encode
from protdex.lookup.genes.gene_lists import GeneList
from protdex.lookup.output.inline import inline
from protdex.lookup.output.links import Link, gene_links, hit_link
from protdex.lookup.output.templating import templates
from protdex.lookup.output.workbook import write_workbook
from protdex.lookup.reports.report import BEST, Report, ReportRow
from protdex.lookup.rows import Rows
from protdex.lookup.search.hits import Hit
from protdex.lookup.search.views import Summary
from protdex.lookup.tables.cells import MISSING

# A number as programs write one. 007 is a label, and so is 2310009E13.
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][0-9]{1,2})?)?(?:[eE][-+][0-9]{1,3})?")
_NO_NUMBER = MISSING | {"Inf", "-Inf", "inf", "-inf", "nan"}
_ADDED = "taken for", "full name", "organism", "identifier", "articles", "subject", "mention", "tool", "set aside"
_LEVELS = {10: "The subject of 10 or more articles", 3: "The subject of 3 to 9", 1: "The subject of 1 or 2"}


class Level(NamedTuple):
    """The genes of a list that are about equally well studied."""

    label: str
    genes: list[Summary]


def levels(report: Report) -> list[Level]:
    """From the well studied to those that no article has. A strict search knows no subjects, and counts articles."""
    is_strict = report.options.get("strict")
    labels = [label.replace("The subject of", "In") if is_strict else label for label in _LEVELS.values()]
    found = [Level(label, []) for label in (*labels, "Only mentioned, or used as a tool", "In no article")]
    for gene in report.distinct():
        count = gene.articles if is_strict else gene.subject
        found[sum(count < least for least in _LEVELS) + (not gene.articles)].genes.append(gene)
    return found[:3] + found[4:] if is_strict else found


def _numeric_columns(genes: GeneList) -> list[bool]:
    """Whether each of the user's columns has only numbers and gaps. That of the genes is always text."""
    columns = enumerate(zip(*(each.cells for each in genes.rows), strict=True))
    return [at != genes.column and all(map(_NUMBER.fullmatch, set(cells) - _NO_NUMBER)) for at, cells in columns]


def _own_cells(row: ReportRow, numeric: Sequence[bool]) -> list[Any]:
    pairs = zip(row.cells, numeric, strict=True)
    return [float(cell) if is_numeric and cell not in _NO_NUMBER else cell for cell, is_numeric in pairs]


def _headed(genes: GeneList, added: Sequence[str]) -> list[str]:
    """The user's headers, and ours told apart from them."""
    taken = set(map(str.lower, genes.header))
    return [*genes.header, *(f"{each} (protdex)" if each in taken else each for each in added)]


def _gene_rows(report: Report, numeric: Sequence[bool]) -> Iterator[tuple[Any, ...]]:
    for row in report.rows:
        its = row.summary
        counts = its.articles, its.subject, its.mention, its.tool, its.set_aside
        gene = its.symbol, its.name, row.organism, next(iter(gene_links(its.identifiers[:1])), "")
        best = [*map(hit_link, row.best), *[""] * BEST][:BEST]
        found = [None] * len(counts) if its.status in ("date", "empty") else counts
        yield *_own_cells(row, numeric), *gene, *found, *best, row.evidence and row.evidence.sentence, row.doubt


def _sheets(report: Report) -> dict[str, Rows[Any]]:
    numeric, best = _numeric_columns(report.genes), (f"article {number + 1}" for number in range(BEST))
    doubts = ((row.row, row.summary.query, row.summary.status, row.doubt) for row in report.rows if row.doubt)
    added = *_ADDED, *best, "evidence", "needs a look"
    return {
        "genes": Rows.of(tuple, _gene_rows(report, numeric), _headed(report.genes, added)),
        "hits": Rows.of(Hit, report.hits()),
        "needs a look": Rows.of(tuple, doubts, ("row", "name", "status", "why")),
    }


@lru_cache(1 << 14)
def _anchor(link: Link) -> str:
    return str(Markup('<a href="{}">{}</a>').format(link.url, inline(link.label)) if link.url else inline(link.label))


def _hit_items(hits: Iterable[Hit]) -> Markup:
    """The items of a list of articles. A page may have a hundred thousand, which a template is slow to write."""
    return Markup(
        "".join(f"<li>{_anchor(hit_link(hit))} <small>{hit.role} ×{hit.mentions}</small></li>" for hit in hits)
    )


def write_report(report: Report, file: BinaryIO, format: str = "xlsx") -> None:
    """Write a result of `Index.report` as xlsx, or as html that needs no other file, to a file open for bytes."""
    if format == "xlsx":
        write_workbook(_sheets(report), file)
    elif format == "html":
        page = templates(levels=levels, hit_items=_hit_items).get_template("report_file.html")
        file.write(encode(page.render(report=report)))
    else:
        raise ProtdexError(f"There is no format {format!r} for a report. Use xlsx or html.")
