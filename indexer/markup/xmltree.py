"""Parsing XML safely, and writing marks into its elements."""

import codecs
import re
from collections.abc import Iterable
from html.entities import html5

from lxml import etree

from protdex.indexer.errors import UnreadableError
from protdex.indexer.markup.marks import BREAK, END, END_SUPERSCRIPT, START, SUPERSCRIPT, citation

Element = etree._Element

# No DTD or outside entity is loaded, and libxml2 bounds both nesting and the growth of a file's own entities.
# Setting collect_ids=False would load the DTD.
_PARSER = etree.XMLParser(
    resolve_entities="internal",  # type: ignore[arg-type]
    no_network=True,
    remove_comments=True,
    remove_pis=True,
)
_ENTITY = re.compile(rb"&([A-Za-z][A-Za-z0-9]{1,31});")
# ISO 8879's names for Greek letters in running text (&agr; for α), which JATS has and HTML lacks.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_CHARACTERS = html5 | {
    f"{case(name)}gr;": case(chr(ord("α") + number))
    for number, name in enumerate(_GREEK.split())
    for case in (str.lower, str.upper)
}
_MATHML = "{http://www.w3.org/1998/Math/MathML}"
SUPERSCRIPTS = ("sup", _MATHML + "msup", _MATHML + "msubsup")


def parse_xml(data: bytes, first_line: int = 1) -> Element:
    """The root element of some XML. Line numbers in an error count from `first_line`."""
    try:
        try:
            return etree.fromstring(data.lstrip(), _PARSER)
        except etree.XMLSyntaxError as error:
            if "Entity" not in error.msg:
                raise
            # These names are defined in the DTD, which is never fetched.
            return etree.fromstring(_with_numbered_characters(data.lstrip()), _PARSER)
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.split(r",? (?:line \d|use XML_|see xml|try XML_)", error.msg)[0].split())
        line = first_line + (error.lineno or 1) - 1
        raise UnreadableError(f"is cut short or is not valid XML (line {line}: {cause}); download it again") from error


def _with_numbered_characters(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _with_numbered_characters(data.decode("utf-16", "replace").encode()).decode().encode("utf-16")
    return _ENTITY.sub(_by_number, data)


def _by_number(entity: re.Match[bytes]) -> bytes:
    characters = _CHARACTERS.get(entity[1].decode() + ";")
    return b"".join(b"&#%d;" % ord(character) for character in characters) if characters else entity[0]


def local_name(element: Element) -> str:
    """An element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def drop_namespace(root: Element) -> None:
    """Let the elements in the root's own namespace go by their plain names."""
    if root.tag.startswith("{"):
        for element in root.iter(root.tag.partition("}")[0] + "}*"):
            element.tag = local_name(element)


def text_of(element: Element) -> bytes:
    """All the text inside an element, as UTF-8."""
    return etree.tostring(element, method="text", encoding="utf-8", with_tail=False)


def sections_text(titles: list[Element], abstracts: list[Element], others: list[Element]) -> bytes:
    """The marked text of an article's main parts."""
    parts = ((START["title"], titles), (START["abstract"], abstracts), (START["other"], others))
    return b"".join(start.encode() + text_of(element) + END.encode() for start, found in parts for element in found)


def field(parent: Element, path: str) -> str:
    """The text of the first element at a path, on one line."""
    found = parent.find(path)
    return "" if found is None else " ".join(text_of(found).decode().split())


def enclose(elements: Iterable[Element], start: str = BREAK, end: str = BREAK) -> None:
    """Put marks before and after the text of each element; by default, paragraph breaks."""
    for element in elements:
        element.text = start + (element.text or "")
        element.tail = end + (element.tail or "")


def end_paragraphs(elements: Iterable[Element]) -> None:
    """Put a break after each element. This serves those that follow no loose text, and is cheaper than `enclose`."""
    for element in elements:
        element.tail = BREAK + (element.tail or "")


def mark_citations(links: Iterable[Element]) -> None:
    """Replace the text of each link to a reference with a citation mark."""
    for link in links:
        text = link.text or ""
        if len(link):
            text = text_of(link).decode()
            del link[:]
        link.text = citation(text)


def mark_superscript(element: Element) -> None:
    """Mark the raised text of a <sup>, or of a MathML power, whose last child is the raised one."""
    if not len(element):
        element.text = f"{SUPERSCRIPT}{element.text or ''}{END_SUPERSCRIPT}"
    else:
        enclose([element[-1] if element.tag in SUPERSCRIPTS[1:] else element], SUPERSCRIPT, END_SUPERSCRIPT)


def lift_from_paragraph(element: Element) -> None:
    """Move a figure or the like to the end of the paragraph that it interrupts, if any."""
    paragraph = element.getparent()
    if paragraph is not None and local_name(paragraph) == "p":
        tail, element.tail = element.tail or "", None
        gap = element.makeelement("gap")
        gap.text = " " + tail if tail[:1].isalnum() or not tail else tail
        element.addprevious(gap)
        paragraph.append(element)
