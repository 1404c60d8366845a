"""The views of a gene list: its form, its report and the report's files."""

import secrets
from pathlib import PurePath

from flask import Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

import protdex
from protdex.indexer.files.limits import MB
from protdex.lookup.genes.gene_lists import read_gene_list
from protdex.lookup.tables.files import unpacks_to_more
from protdex.web.answers import answer, download, index, is_api, options, site
from protdex.web.guards import long_job

MOST_LIST_BYTES, MOST_ROWS = 10 * MB, 5000
_MOST_LINES = 10 * MOST_ROWS  # blank ones too; more are not worth reading
_LISTS_KEPT = 32


def _refuse_long(is_long: bool) -> None:
    if is_long:
        limit = f"{MOST_ROWS:,} genes in {MOST_LIST_BYTES // MB} MB once unpacked"
        abort(400, f"A list on this page may have {limit}. For more, use `protdex search --names FILE --summary`.")


def _posted() -> tuple[str, "protdex.GeneList"]:
    """The name and the rows of the list in a form."""
    upload, text = request.files.get("file"), request.form.get("text", "")
    if upload and upload.filename:
        name, content = upload.filename, upload.read(MOST_LIST_BYTES + 1)
    elif text.strip():
        name, content = "Pasted list", text.encode()
    else:
        abort(400, "There is no list. Paste some genes or choose a file.")
    _refuse_long(unpacks_to_more(content, MOST_LIST_BYTES) or content.count(b"\n") > _MOST_LINES)
    return name, protdex.GeneList.of(
        read_gene_list(content, name, column=request.form.get("column", "").strip() or None)
    )


def _asked() -> tuple[str, "protdex.GeneList"]:
    """The list that the address names or spells out."""
    if names := [each.strip() for each in request.args.getlist("name") if each.strip()]:
        return ", ".join(names[:5]) + ", …" * bool(names[5:]), protdex.GeneList.of(None, names)
    kept: tuple[str, protdex.GeneList] | None = current_app.config["LISTS"].get(request.args.get("list"))
    if kept is None:
        abort(404, "The server has no such list. It keeps the last few until it stops, so give yours again.")
    return kept


def _report(genes: "protdex.GeneList") -> "protdex.Report":
    _refuse_long(len(genes.rows) > MOST_ROWS)
    return index().report(genes, **options())


def _answer(name: str, genes: "protdex.GeneList") -> Response:
    report = _report(genes)
    if is_api():
        return answer("", {"header": genes.header, "rows": report.rows, "together": report.together()})
    return answer("genes.html", {"name": name, "report": report})


@site.get("/api/genes", endpoint="genes_json")
@site.get("/genes")
@long_job
def genes() -> Response:
    """The report on a list, or with none the form."""
    return _answer(*_asked()) if request.args or is_api() else answer("genes.html", {})


@site.post("/api/genes", endpoint="post_genes_json")
@site.post("/genes")
@long_job
def post_genes() -> ResponseReturnValue:
    """Take a list. A browser is sent on to an address for it, so that it can come back."""
    name, genes = _posted()
    if is_api():
        return _answer(name, genes)
    _refuse_long(len(genes.rows) > MOST_ROWS)
    kept, key = current_app.config["LISTS"], secrets.token_urlsafe(12)
    kept[key] = name, genes
    for oldest in list(kept)[:-_LISTS_KEPT]:
        kept.pop(oldest, None)
    return redirect(url_for("site.genes", list=key, species=request.form.get("species") or None), 303)


@site.get("/genes.<any(xlsx, html):format>")
@long_job
def report_file(format: str) -> Response:
    """The report as a file."""
    name, genes = _asked()
    report = _report(genes)
    subject = PurePath(name).stem if "list" in request.args else name
    return download(subject, f"report.{format}", lambda file: protdex.write_report(report, file, format))
