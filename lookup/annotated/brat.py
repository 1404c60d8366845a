"""Articles with their mentions as a folder for the brat annotation tool."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import encode
from protdex.lookup.mentions.results import Annotated, Mention
from protdex.lookup.output.labels import CONTROL, kind_of, labelled

_ONE_LINE = re.compile(r"\S(?:.*\S)?")


def _file_stem(name: str) -> str:
    """A DOI has slashes, and a record can call itself anything. 60 characters of UTF-8 fit in any file name."""
    return re.sub(r"[^\w.-]|^[.-]", "_", name)[:60]


def _brat_lines(text: str, mentions: Iterable[Mention]) -> Iterator[str]:
    for number, each in enumerate(mentions, 1):
        # brat takes a name that runs over a line's end as a fragment on each line.
        fragments = list(_ONE_LINE.finditer(text, each.start, each.end))
        spans = ";".join(f"{found.start()} {found.end()}" for found in fragments)
        yield f"T{number}\t{kind_of(each)} {spans}\t{' '.join(found[0] for found in fragments)}\n"
        if each.symbol or each.identifiers:
            note = CONTROL.sub(" ", " ".join([each.symbol, *each.identifiers])).strip()
            yield f"#{number}\tAnnotatorNotes T{number}\t{note}\n"


def write_brat(articles: Iterable[Annotated], folder: str | os.PathLike[str]) -> None:
    """Write `Names.articles()` as a brat collection. The folder must be new or empty, so no one's edits are lost."""
    target, kinds = Path(folder), {"protein"}
    target.mkdir(parents=True, exist_ok=True)
    if any(target.iterdir()):
        raise ProtdexError(f"{target} is not empty, and its files could be lost. Give a new folder.")
    for label, (article, mentions) in labelled(articles, _file_stem):
        lines = article.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        text = "\n".join(CONTROL.sub(" ", line) for line in lines)
        (target / f"{label}.txt").write_bytes(encode(text))
        (target / f"{label}.ann").write_bytes(encode("".join(_brat_lines(text, mentions))))
        kinds.update(map(kind_of, mentions))
    configuration = ["[entities]", *sorted(kinds), "[relations]"]
    configuration += "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>", "[events]", "[attributes]", ""
    (target / "annotation.conf").write_bytes(encode("\n".join(configuration)))
