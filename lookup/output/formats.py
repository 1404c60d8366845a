"""Articles with their mentions, in the formats that text-mining tools read.

A character that a format cannot hold becomes one space, so offsets are the same in all of them.
"""

import json
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import count, pairwise
from pathlib import Path
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.tokens import Tokens
from protdex.indexer.text.words import encode
from protdex.lookup.mentions.recogniser import Annotated, Mention
from protdex.lookup.output.passages import apart, labelled, passages

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NOT_PUBTATOR = re.compile(rf"{_CONTROL.pattern}|\|(?=[ta]\|)")  # readers look for |t| anywhere in a line
_LINE_END = re.compile(r"[\r\n]|\Z")
_ONE_LINE = re.compile(r"\S(?:.*\S)?")
_COLLECTION = {"source": "protdex", "date": "", "key": ""}


def _kind(mention: Mention) -> str:
    return re.sub(r"[^\w-]", "_", mention.kind or "protein")


def _ncbi_type(mention: Mention) -> str:
    """NCBI's tools call a gene and its product alike a Gene."""
    return "Gene" if _kind(mention) == "protein" else _kind(mention)


def _one_word(name: str) -> str:
    return re.sub(r"[\s|]", "_", _CONTROL.sub(" ", name))


def _infons(**values: object) -> dict[str, str]:
    return {key: str(value) for key, value in values.items() if value not in (None, "")}


def _bioc_annotation(number: int, mention: Mention) -> dict[str, Any]:
    return {
        "id": str(number),
        "infons": _infons(
            type=_ncbi_type(mention),
            name=mention.name,
            symbol=mention.symbol,
            identifier=";".join(mention.identifiers),
            confidence=mention.confidence,
        ),
        "text": mention.text,
        "locations": [{"offset": mention.start, "length": mention.end - mention.start}],
    }


def _bioc_document(label: str, annotated: Annotated) -> dict[str, Any]:
    article, numbers = annotated.article, count(1)
    about = {field: getattr(article, field) for field in ("pmid", "pmcid", "doi", "year", "journal", "source")}
    parts = [
        {
            "offset": passage.start,
            "infons": {"type": passage.section},
            "text": passage.text,
            "sentences": [],
            "annotations": [_bioc_annotation(next(numbers), mention) for mention in passage.mentions],
            "relations": [],
        }
        for passage in passages(annotated)
    ]
    return {"id": label, "infons": _infons(**about), "passages": parts, "annotations": [], "relations": []}


def _bioc_json(articles: Iterable[Annotated]) -> Iterator[str]:
    yield json.dumps(_COLLECTION | {"infons": {}}).removesuffix("}") + ', "documents": ['
    for number, each in enumerate(labelled(articles)):
        yield ("," if number else "") + "\n" + json.dumps(_bioc_document(*each), ensure_ascii=False)
    yield "\n]}\n"


def _element(tag: str, text: object, attributes: str = "") -> str:
    """A parser would drop the bare carriage return of a CRLF, and move every offset after it."""
    content = escape(_NOT_XML.sub(" ", str(text)), {"\r": "&#13;"})
    return f"<{tag}{attributes}>{content}</{tag}>"


def _xml_infons(part: dict[str, Any]) -> str:
    return "".join(_element("infon", value, f' key="{key}"') for key, value in part["infons"].items())


def _bioc_xml(articles: Iterable[Annotated]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>'
    yield "".join(_element(*field) for field in _COLLECTION.items()) + "\n"
    for label, annotated in labelled(articles):
        document = _bioc_document(label, annotated)
        yield f"<document>{_element('id', label)}{_xml_infons(document)}\n"
        for passage in document["passages"]:
            yield f"<passage>{_xml_infons(passage)}{_element('offset', passage['offset'])}"
            yield _element("text", passage["text"]) + "\n"
            for each in passage["annotations"]:
                location = '<location offset="{offset}" length="{length}"/>'.format_map(each["locations"][0])
                yield f'<annotation id="{each["id"]}">{_xml_infons(each)}{location}'
                yield _element("text", each["text"]) + "</annotation>\n"
            yield "</passage>\n"
        yield "</document>\n"
    yield "</collection>\n"


def _title_end(annotated: Annotated) -> int:
    """Readers join the two lines of a record with one space, so the title must end at one, outside any mention."""
    ends = (found.start() for found in _LINE_END.finditer(annotated.article.text))
    return next(end for end in ends if not any(each.start < end < each.end for each in annotated.mentions))


def _pubtator(articles: Iterable[Annotated]) -> Iterator[str]:
    for label, annotated in labelled(articles, _one_word):
        text = _NOT_PUBTATOR.sub(" ", annotated.article.text)
        title = text[: _title_end(annotated)].rstrip()  # readers drop spaces at a line's end
        yield f"{label}|t|{title}\n{label}|a|{text[len(title) + 1 :].rstrip()}\n"
        for each in annotated.mentions:
            identifiers = ";".join(map(_one_word, each.identifiers)) or "-"
            cells = label, each.start, each.end, text[each.start : each.end], _ncbi_type(each), identifiers
            yield "\t".join(map(str, cells)) + "\n"
        yield "\n"


def _sentence_tokens(annotated: Annotated, edges: list[int]) -> Iterator[list[tuple[int, int]]]:
    """Words and punctuation marks, cut again at the edges of mentions, as in p53-dependent."""
    batch = Batch([annotated.article])
    tokens = Tokens(batch)
    starts = batch.offsets(tokens.starts[tokens.units[:-1]]).tolist()
    ends = batch.offsets(tokens.ends[tokens.units[1:] - 1]).tolist()
    for first, last in pairwise(tokens.units.searchsorted(tokens.sentences).tolist()):
        yield [
            span
            for start, end in zip(starts[first:last], ends[first:last], strict=True)
            for span in pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
        ]


def _iob2(articles: Iterable[Annotated]) -> Iterator[str]:
    for label, annotated in labelled(articles, _one_word):
        text, mentions = annotated.article.text, apart(annotated.mentions)
        ends, last = [each.end for each in mentions], None
        yield f"-DOCSTART-\t{label}\t-\tO\n\n"
        for sentence in _sentence_tokens(annotated, sorted({*ends, *(each.start for each in mentions)})):
            lines = []
            for start, end in sentence:
                number, tag = bisect_right(ends, start), "O"
                if number < len(mentions) and mentions[number].start <= start:
                    tag, last = f"{'I' if number == last else 'B'}-{_kind(mentions[number])}", number
                lines.append(f"{text[start:end]}\t{start}\t{end}\t{tag}\n")
            yield "".join(lines) + "\n"


def _html(articles: Iterable[Annotated]) -> Iterator[str]:
    from protdex.lookup.output.html import marked_file  # only this format needs Jinja

    return marked_file(articles)


_WRITERS: dict[str, Callable[[Iterable[Annotated]], Iterator[str]]] = {
    "bioc-xml": _bioc_xml,
    "bioc-json": _bioc_json,
    "pubtator": _pubtator,
    "iob2": _iob2,
    "html": _html,
}


def write_annotated(articles: Iterable[Annotated], file: BinaryIO, format: str) -> None:
    """Stream `Names.articles()` as bioc-xml, bioc-json, pubtator, iob2 or html, to a file that is open for bytes."""
    if format not in _WRITERS:
        raise ProtdexError(f"There is no format {format!r} for one file of articles. Use {', '.join(_WRITERS)}.")
    file.writelines(map(encode, _WRITERS[format](articles)))


def _file_stem(name: str) -> str:
    """A DOI has slashes, and a record can call itself anything. 60 characters of UTF-8 fit in any file name."""
    return re.sub(r"[^\w.-]|^[.-]", "_", name)[:60]


def _brat_lines(text: str, mentions: Iterable[Mention]) -> Iterator[str]:
    for number, each in enumerate(mentions, 1):
        # brat takes a name that runs over a line's end as a fragment on each line.
        fragments = list(_ONE_LINE.finditer(text, each.start, each.end))
        spans = ";".join(f"{found.start()} {found.end()}" for found in fragments)
        yield f"T{number}\t{_kind(each)} {spans}\t{' '.join(found[0] for found in fragments)}\n"
        if each.symbol or each.identifiers:
            note = _CONTROL.sub(" ", " ".join([each.symbol, *each.identifiers])).strip()
            yield f"#{number}\tAnnotatorNotes T{number}\t{note}\n"


def write_brat(articles: Iterable[Annotated], folder: str | os.PathLike[str]) -> None:
    """Write `Names.articles()` as a brat collection. The folder must be new or empty, so no one's edits are lost."""
    target, kinds = Path(folder), {"protein"}
    target.mkdir(parents=True, exist_ok=True)
    if any(target.iterdir()):
        raise ProtdexError(f"{target} is not empty, and its files could be lost. Give a new folder.")
    for label, (article, mentions) in labelled(articles, _file_stem):
        lines = article.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        text = "\n".join(_CONTROL.sub(" ", line) for line in lines)
        (target / f"{label}.txt").write_bytes(encode(text))
        (target / f"{label}.ann").write_bytes(encode("".join(_brat_lines(text, mentions))))
        kinds.update(map(_kind, mentions))
    configuration = ["[entities]", *sorted(kinds), "[relations]"]
    configuration += "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>", "[events]", "[attributes]", ""
    (target / "annotation.conf").write_bytes(encode("\n".join(configuration)))
