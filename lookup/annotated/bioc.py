"""Articles with their mentions as BioC, in XML or JSON."""

import json
from collections.abc import Iterable, Iterator
from html import escape
from itertools import count
from typing import Any

from protdex.lookup.annotated.passages import passages
from protdex.lookup.mentions.results import Annotated, Mention
from protdex.lookup.output.labels import NOT_XML, labelled, ncbi_type

_COLLECTION = {"source": "protdex", "date": "", "key": ""}


def _infons(**values: object) -> dict[str, str]:
    return {key: str(value) for key, value in values.items() if value not in (None, "")}


def _bioc_annotation(number: int, mention: Mention) -> dict[str, Any]:
    return {
        "id": str(number),
        "infons": _infons(
            type=ncbi_type(mention),
            name=mention.name,
            symbol=mention.symbol,
            identifier=";".join(mention.identifiers),
            taxon=mention.taxon,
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


def bioc_json(articles: Iterable[Annotated]) -> Iterator[str]:
    """The text of one BioC collection in JSON, in pieces."""
    yield json.dumps(_COLLECTION | {"infons": {}}).removesuffix("}") + ', "documents": ['
    for number, each in enumerate(labelled(articles)):
        yield ("," if number else "") + "\n" + json.dumps(_bioc_document(*each), ensure_ascii=False)
    yield "\n]}\n"


def _element(tag: str, text: object, attributes: str = "") -> str:
    """A parser would drop the bare carriage return of a CRLF, and move every offset after it."""
    content = escape(NOT_XML.sub(" ", str(text)), quote=False).replace("\r", "&#13;")
    return f"<{tag}{attributes}>{content}</{tag}>"


def _xml_infons(part: dict[str, Any]) -> str:
    return "".join(_element("infon", value, f' key="{key}"') for key, value in part["infons"].items())


def bioc_xml(articles: Iterable[Annotated]) -> Iterator[str]:
    """The text of one BioC collection in XML, in pieces."""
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
