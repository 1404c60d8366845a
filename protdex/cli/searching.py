"""The search command."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import protdex
from protdex.cli import options, results, tables
from protdex.cli.options import called, counted, say
from protdex.indexer.article import SECTIONS
from protdex.indexer.text.words import encode
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.output.delimited import FORMATS, one_line
from protdex.lookup.search.ranking import ORDERS

if TYPE_CHECKING:
    from protdex.lookup.tables.reader import UserTable

_FORMS_SHOWN, _ALTERNATIVES_SHOWN, _RELATED = 8, 5, 25
# More than this is a gene list, for which --summary is the way to see what each name was taken for.
_NAMES_EXPLAINED = 10


def _highlighted(found: "protdex.SentenceHit") -> str:
    parts = protdex.marked_parts(found)
    return "".join(
        click.style(one_line(text), "yellow", bold=True) if marked else one_line(text) for text, marked in parts
    )


def _listing(title: str, about: str, sentences: Iterable["protdex.SentenceHit"], with_offsets: bool) -> str:
    lines = [click.style(one_line(title), bold=True), "  " + click.style(one_line(about), dim=True)]
    for found in sentences:
        offsets = click.style(f"{found.section} {found.start}-{found.end}  ", dim=True) if with_offsets else ""
        lines.append(f"  {offsets}{_highlighted(found)}")
    return "\n".join([*lines, "", ""])


def _listings(search: "protdex.Search", view: str) -> Iterator[str]:
    if view == "related":
        for row in protdex.related(search, _RELATED):
            about = f"with {row.query} in {row.articles:,} of its {counted(row.all_articles, 'article')}"
            yield _listing(row.name, about, row.sentences, False)
        return
    for hit, sentences in search.excerpts(most=None if view == "sentences" else 1):
        about = f"{hit.article}, {counted(hit.mentions, 'mention')} of {hit.query}" + (hit.role and f" ({hit.role})")
        yield _listing(hit.title or hit.source, about, sentences, view == "sentences")


def _explain(search: "protdex.Search") -> None:
    """Say what the query was taken for, what was counted and what was not."""
    query, gene, forms, others = search.query, search.gene, search.forms(), search.alternatives()
    is_strict = search.options.get("strict")
    taken = f" is {called(gene, *gene.identifiers[:1])}" if gene else ""
    shown = ", ".join(f"{form.form} {form.articles:,}" for form in forms[:_FORMS_SHOWN])
    more = f" and {len(forms) - _FORMS_SHOWN:,} more (see --forms)" if len(forms) > _FORMS_SHOWN else ""
    if forms and not is_strict:
        say(f"{query}{taken}: {counted(len(search), 'article')}. Forms: {shown}{more}.")
    elif gene and others:
        say(f"{query}{taken}.")
    if others:
        say(f"{query} is also a name of:" if gene else f"{query} can mean these. Search for one to get its synonyms:")
    for other, organism, articles in others[:_ALTERNATIVES_SHOWN]:
        say(f"  {called(other, organism, *other.identifiers[:1])}: {counted(articles, 'article')}")
    if rest := others[_ALTERNATIVES_SHOWN:]:
        say(f"  and {', '.join(dict.fromkeys(each.gene.symbol for each in rest))}")
    if search.set_aside:
        left_out = counted(search.set_aside, "article")
        say(f"{query}: {left_out} set aside, as something else or in doubt (see --set-aside).")
    for name, near in protdex.unknown_filters(search):
        say(f"{name} is no known gene, so it is sought as it is spelled." + f" Try {', '.join(near)}." * bool(near))
    filters, without = search.emptied_by()
    if filters:
        say(f"{query} is in {counted(without, 'article')}, and none is left by {' and '.join(filters)}.")
    elif not len(search) and not search.set_aside and not is_strict and (near := protdex.suggestions(search)):
        say(f"{query}: try {', '.join(near)}.")


def _sum_up(report: "protdex.Report") -> None:
    found, doubts = sum(each.articles > 0 for each in report.summaries), sum(bool(row.doubt) for row in report.rows)
    rest = f" {counted(doubts, 'row')} of the list {'needs' if doubts == 1 else 'need'} a look." if doubts else ""
    say(f"The report has articles for {found:,} of {counted(len(report.summaries), 'name')}.{rest}")


def _listed(path: Path | None, encoding: str, column: str | None, keeps_all: bool) -> "UserTable | None":
    if path is None:
        return None
    from protdex.lookup.genes.gene_lists import read_gene_list

    return tables.table_in(path, read_gene_list, encoding, column, keeps_all)


def _years(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int | None, int | None]:
    first, dash, last = (text or "-").partition("-")
    try:
        return int(first) if first else None, int(last) if last else None if dash else int(first)
    except ValueError:
        raise click.BadParameter("Write 2020, 2015-2020, 2015- or -2020.") from None


@click.command()
@click.argument("names", nargs=-1, metavar="NAME...")
@click.option("--names", "names_file", type=options.FILE, help="Search for each name in a list or a table.")
@click.option("--strict", is_flag=True, help="The strict rule alone: these words, with no variants or synonyms.")
@click.option("--family", is_flag=True, help="Add a family's members.")
@click.option("--without", multiple=True, metavar="PHRASE", help="Drop a form, or a context such as 'SET domain'.")
@click.option("--and", "also", multiple=True, metavar="NAME", help="Only with this protein too.")
@click.option("--not", "lacking", multiple=True, metavar="NAME", help="Only without this protein.")
@click.option("--beside", multiple=True, metavar="NAME", help="Only sentences with this gene too, as --related counts.")
@click.option("--where", metavar="QUERY", help="Only with a sentence that matches a Whoosh query.")
@click.option("--same-sentence", is_flag=True, help="Apply --and, --not and --where to sentences, not articles.")
@click.option("--section", "sections", type=click.Choice(SECTIONS), multiple=True, help="Count mentions only here.")
@click.option("--role", "roles", type=click.Choice(ROLES), multiple=True, help="Only where it plays this part.")
@click.option("--sort", type=click.Choice(ORDERS), help="[default: relevance in a table, else mentions]")
@click.option("--year", callback=_years, metavar="FROM-TO", help="Of publication: 2020, 2015-2020 or 2015-.")
@click.option("--species", multiple=True, metavar="NAME", help='Only its gene: mouse, fly, "E. coli", 7955, plant, ...')
@click.option(
    "--added-since", type=click.DateTime(), metavar="DATE", help="Only articles indexed since, such as 2026-12-31."
)
@click.option("--sentences", "view", flag_value="sentences", help="Give every sentence, with its section and offsets.")
@click.option("--forms", "view", flag_value="forms", help="Give each form that was counted.")
@click.option("--set-aside", "view", flag_value="set-aside", help="Give the articles that were left out, and why.")
@click.option("--summary", "view", flag_value="summary", help="Give a row for each name. As .xlsx or .html, a report.")
@click.option(
    "--matrix",
    "view",
    flag_value="matrix",
    help="Give mentions with a row for each name and a column for each article.",
)
@click.option(
    "--related", "view", flag_value="related", help=f"Give the {_RELATED} proteins most associated with each name."
)
@options.index_option
@options.dictionary_option
@options.corrections_option
@tables.column_option
@options.jobs_option
@options.encoding_option
@click.option(
    "--format",
    type=click.Choice([*FORMATS, "html", *results.READING_LISTS]),
    help="Rows, html for a report, or from ris on a reading list.  [default: table on a terminal, else tsv]",
)
@options.output_option
def search(
    names: tuple[str, ...],
    names_file: Path | None,
    year: tuple[int | None, int | None],
    view: str | None,
    folder: Path,
    dictionaries: tuple[Path, ...],
    column: str | None,
    jobs: int | None,
    encoding: str,
    format: Any,
    output: Path | None,
    **given: Any,
) -> None:
    """List the articles that mention each protein.

    A NAME is a symbol, a synonym or an identifier. For example: protdex search p53 --and MDM2 --section results
    """
    format, view = results.search_format(format, output, view), view or "articles"
    is_report = format == "html" or (format == "xlsx" and view == "summary")
    table = _listed(names_file, encoding, column, is_report)
    queries = list(dict.fromkeys([*names, *(table.all_queries() if table else ())]))
    if not queries:
        raise click.UsageError("Give a NAME to search for, or --names FILE.")
    index = protdex.Index(folder)
    results.refuse_empty_index(index, output)
    given["sort"] = given["sort"] or ("relevance" if format == "table" else None)
    given |= {"from_year": year[0], "to_year": year[1]}
    given["dictionary"] = tables.own_dictionary(dictionaries, encoding, None if names_file else column)
    given["corrections"] = tables.corrections_in(given["corrections"], encoding)
    given = {name: value for name, value in given.items() if value}
    if is_report:
        with results.results_file(output) as file, options.working("Reading articles, once", jobs) as workers:
            report = index.report(protdex.GeneList.of(table, names), workers=workers, **given)
            protdex.write_report(report, file, format)
        return _sum_up(report)
    missing, explained, set_aside = [], list[protdex.Search](), 0

    def searches(workers: protdex.Workers) -> Iterator[protdex.Search]:
        nonlocal set_aside
        for found in index.ask_all(queries, workers=workers, **given):
            missing.extend([] if len(found) else [found.query])
            if len(queries) <= _NAMES_EXPLAINED:
                explained.append(found)
            else:
                set_aside += found.set_aside
            yield found

    with results.results_file(output) as file, options.working("Reading articles, once", jobs) as workers:
        if format == "table" and view in ("articles", "sentences", "related"):
            coloured = file.isatty() and not os.environ.get("NO_COLOR")
            texts = (text for each in searches(workers) for text in _listings(each, view))
            file.writelines(encode(text if coloured else click.unstyle(text)) for text in texts)
        elif format in results.READING_LISTS:
            protdex.write_reading_list(searches(workers), file, format)
        else:
            protdex.write(protdex.tabulate(searches(workers), view, _RELATED), file, format)
    for each in explained:
        _explain(each)
    if set_aside:
        say(f"{counted(set_aside, 'hit')} set aside, as something else or in doubt; --set-aside lists them.")
    if missing:
        say(f"No hits for {len(missing):,} of {counted(len(queries), 'name')}: {', '.join(missing)}")
