"""BioC documents, from XML or JSON. Their annotations are not read."""

import re
from typing import TYPE_CHECKING, Any

from protdex.indexer.article import Article, Section, identifiers, section_of_heading, year_in
from protdex.indexer.errors import UnreadableError
from protdex.indexer.readers.passages import InputPassage, identify, join_at_offsets

if TYPE_CHECKING:
    from protdex.indexer.markup.xmltree import Element

# The section types of PMC's BioC, and the passage types of everyone else's.
_SECTIONS: dict[str, Section] = {
    "title": "title",
    "front": "title",
    "abstract": "abstract",
    "intro": "introduction",
    "discuss": "discussion",
    "concl": "discussion",
    "fig": "caption",
    "fig_caption": "caption",
    "caption": "caption",
    "table": "table",
}
_LEFT_OUT = ("ref", "review_info", "auth_cont", "comp_int")


def read_bioc_element(document: "Element", source: str) -> Article:
    """The article of one <document> of BioC XML."""
    passages = [_fields(passage) for passage in document.iterchildren("passage")]
    return read_bioc({**_fields(document), "passages": passages}, source)


def _fields(element: "Element") -> dict[str, Any]:
    infons: dict[str | None, str | None] = {}
    fields: dict[str, Any] = {"infons": infons, "sentences": []}
    for child in element.iterchildren("infon", "id", "offset", "text", "sentence"):
        tag = child.tag
        if tag == "infon":
            infons[child.get("key")] = child.text
        elif tag == "sentence":
            fields["sentences"].append(_fields(child))
        else:
            fields[tag] = child.text
    return fields


def read_bioc(document: dict[str, Any], source: str) -> Article:
    """Read a document in the shape that BioC JSON gives it."""
    try:
        passages = [placed for passage in document["passages"] for placed in _passages(passage)]
        about = document | (document.get("infons") or {})
        for first in document["passages"][:1]:
            about |= first.get("infons") or {}
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise UnreadableError("has a BioC passage without a valid offset or text; export it again") from error

    def value(*keys: str) -> str:
        return next((str(about[key]).encode(errors="replace").decode() for key in keys if about.get(key)), "")

    ids = identifiers(
        value("article-id_pmid", "pmid"), value("article-id_pmc", "pmcid"), value("article-id_doi", "doi")
    )
    known: dict[str, Any] = {kind: found for kind, found in ids.items() if found}
    # PMC's documents go by their PMC number, which looks like a PMID.
    if f"PMC{value('id')}" != ids["pmcid"]:
        known = identify(value("id")) | known
    return join_at_offsets(
        passages, source, **known, year=year_in(value("year")), journal=re.split(r";|\. \d{4}", value("journal"))[0]
    )


def _passages(passage: dict[str, Any]) -> list[InputPassage]:
    infons = passage.get("infons") or {}
    kind = (infons.get("section_type") or infons.get("type") or infons.get("iao_name_1") or "").lower()
    if kind in _LEFT_OUT:
        return []
    section = _SECTIONS.get(kind) or section_of_heading(kind) or "other"
    parts = [passage] if passage.get("text") else passage.get("sentences") or []
    return [InputPassage(int(part["offset"]), section, "" + (part.get("text") or "")) for part in parts]
