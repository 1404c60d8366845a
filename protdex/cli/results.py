"""Where a command's results go, and in which format. A slip of the hand must not cost a user's file."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import click

import protdex
from protdex.indexer.files.sources import list_files
from protdex.lookup.output.delimited import FORMATS

_OUTPUTS = "output", "out", "plot"  # the parameters that name no input
_OF_INDEX = "MAIN_", "corrections.tsv"
_BINARY = ".xlsm .xls .ods .docx .doc .odt .rtf .pdf .png .jpg .svg .gz .bz2 .xz .zst .zip .tar .parquet .feather"
_BINARY += " .arrow .h5 .hdf5 .sqlite .db .pkl .rds .rdata .npy"
_OF_A_FORMAT = ".json .ndjson .xml .bioc .html .htm .ris .bib .yaml .yml .tex .sql .ann .conll .pubtator .iob2"
_FORMAT_OF_SUFFIX = {".bib": "bibtex"}  # any other format's suffix is its name
READING_LISTS = "ris", "bibtex"


def _check_workbook(format: str | None, output: Path | None, suffix: str) -> None:
    """Stop if text would be named as a workbook, or a workbook would be named or shown as text."""
    if format != "xlsx":
        if suffix == ".xlsx":
            raise click.UsageError(f"This would be {format or 'text'}, not .xlsx. Give the file another suffix.")
    elif suffix in f".tsv .csv .jsonl .txt {_OF_A_FORMAT}".split():
        raise click.UsageError(f"A workbook would not open as {suffix}. Name the file .xlsx.")
    elif str(output or "-") in ("-", "/dev/stdout") and sys.stdout.isatty():
        raise click.UsageError(
            "A terminal cannot show a workbook. Send it to a file, with -o FILE.xlsx or > FILE.xlsx."
        )


def chosen_format(format: str | None, output: Path | None, formats: Sequence[str] = FORMATS) -> Any:
    """The format asked for, else the one that the output file's suffix asks for, else the default."""
    suffix = output.suffix.lower() if output else ""
    named = _FORMAT_OF_SUFFIX.get(suffix, suffix[1:])
    format = format or (named if named in formats else None)
    _check_workbook(format, output, suffix)
    if format:
        return format
    if suffix in _OF_A_FORMAT.split():
        raise click.UsageError(
            f"This command writes no {suffix} of itself. Name the file .tsv, .csv or .jsonl, or give --format."
        )
    return "table" if output is None and sys.stdout.isatty() else "tsv"


def search_format(format: str | None, output: Path | None, view: str | None) -> Any:
    """The format of a search. The list of articles may be a reading list, and the summary a report."""
    chosen = chosen_format(format, output, (*FORMATS, "html", *READING_LISTS))
    if chosen == "html" and view not in (None, "summary"):
        raise click.UsageError(f"A page is a report, which --{view} does not give. Leave that out, or write .xlsx.")
    if chosen in READING_LISTS and view:
        raise click.UsageError(
            f"A reading list is of articles, which --{view} does not give. Leave that out, or write .tsv or .xlsx."
        )
    return chosen


def _paths_in(value: object) -> Iterator[str]:
    if isinstance(value, str | Path):
        yield os.fspath(value)
    elif isinstance(value, tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(each)


def _is_standard_input(output: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):  # there may be none
        return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
    return False


def refuse_input_as_output(output: Path) -> None:
    """Stop if the output is a file that the command is given: by name, in a folder or an index, or piped in."""
    if not output.is_file():
        return
    given = {name: value for name, value in click.get_current_context().params.items() if name not in _OUTPUTS}
    index = given.pop("folder", None)
    files = list_files(_paths_in(given)).files
    of_index = index and output.resolve().parent == index.resolve() and output.name.lstrip("_").startswith(_OF_INDEX)
    if of_index or _is_standard_input(output) or any(output.samefile(file.path) for file in files):
        raise click.UsageError(f"{output} is an input too, and would be lost. Give the output another name.")


def refuse_empty_index(index: "protdex.Index", output: Path | None) -> None:
    """Stop if there is no index, or if results from one with no articles would take the place of others."""
    if not index.snapshot().shown.any() and output and output.is_file():
        raise protdex.ProtdexError(f"The index in {index.folder} has no articles, so {output} is left as it was.")


@contextmanager
def results_file(output: Path | None) -> Iterator[BinaryIO]:
    """The open file that results go to: standard output, or one that appears only when it is whole."""
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    refuse_input_as_output(output)
    if output.suffix.lower() in _BINARY.split():
        raise click.UsageError(f"This command cannot write {output.suffix}. Name the file .tsv, .csv or .txt.")
    with protdex.whole_file(output) as file:
        yield file
