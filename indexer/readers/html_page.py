"""Telling the article on a web page from the site around it, by rules that hold across publishers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from protdex.indexer.article import section_of_heading

HEADINGS = "h1,h2,h3,h4,h5,h6"
PROSE_LENGTH = 200  # characters; a site's own paragraphs are mostly shorter

_NEVER_TEXT = "script style noscript template svg iframe select textarea input nav dialog annotation annotation-xml"
_ROLES = ("navigation", "banner", "contentinfo", "complementary", "dialog", "search", "menu", "tooltip")
_FURNITURE = re.compile(
    r"(?<![a-z0-9])(?:ref-?list|references|bibliography|cit-list|cited-?by|related|recommend\w*|similar|trending"
    r"|side-?bar|nav|navbar|navigation|menu|breadcrumbs?|toolbar|masthead|banner|share|sharing|social|cookies?|advert\w*"
    r"|ads?(?!\d)|newsletter|comments?|metrics|altmetric|referee|peer-?review|sub-?article|decision-?letter|authors"
    r"|author-?(?:list|notes|info\w*)|contributors|affiliations?|(?:page|site)-?(?:header|footer)|sr-only"
    r"|visually-?hidden)(?![a-z])|(?:^| )footer(?: |$)"
)
_OTHER_HEADING = re.compile(
    r"[\d. ]*(?:references?(?: and notes| list| cited)?|bibliography|(?:literature|works) cited|notes and references"
    r"|(?:related|similar|recommended|citing|other|more|latest) (?:articles?|content|reading|research|links).{0,30}"
    r"|(?:this article is )?cited by.{0,20}|you (?:may|might) also.{0,30}|(?:people|readers) also.{0,20}"
    r"|most (?:read|cited)|we recommend|(?:reader )?comments(?: on this article)?(?: \(\d+\))?"
    r"|(?:open )?peer review.{0,12}|decision letter|author response|reviewer reports?.{0,20}"
    r"|authors?['’s ]*(?:contributions?|information|details)"
    r"|about this article|(?:share|cite) this article|rights and permissions|(?:article )?metrics):?",
    re.IGNORECASE,
)


def words(node: LexborNode) -> str:
    """An element's text on one line."""
    return " ".join(node.text().split())


def label(node: LexborNode) -> str:
    """What a page's makers call an element."""
    attributes = node.attrs
    return f"{attributes.get('class') or ''} {node.id or ''}".lower()


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    """The elements around a node, from its parent outwards."""
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def heading_block(heading: LexborNode) -> LexborNode:
    """A heading with the wrappers that hold little else."""
    most = len(words(heading)) + 20
    for parent in ancestors(heading):
        if parent.tag in ("body", "section", "article", "main") or len(parent.text(strip=True)) > most:
            break
        heading = parent
    return heading


def find_article(page: LexborHTMLParser, is_published: bool) -> LexborNode | None:
    """The element that holds the article, cleared of all else. On a publisher's page it is drawn tighter."""
    page.strip_tags(_NEVER_TEXT.split(), recursive=True)
    root = page.body
    if root is None:
        return None
    size = len(root.text(strip=True))
    for landmark in root.css("main, article, [role=main]"):
        if len(landmark.text(strip=True)) > size / 2:
            root = landmark
    _drop_furniture(root)
    _drop_other_sections(root)
    return _around_prose(root) if is_published else root


@lru_cache(maxsize=4096)
def _names_furniture(name: str) -> bool:
    return bool(_FURNITURE.search(name))


def _is_furniture(node: LexborNode) -> bool:
    if node.tag in ("aside", "footer"):
        # Boxes and the notes under tables use these tags too.
        is_inner = any(parent.tag in ("figure", "section", "table") for parent in ancestors(node))
        if not (is_inner or node.css_first("figcaption, table")):
            return True
    if node.tag == "button":
        return node.parent is None or node.parent.tag not in ("p", "h2", "h3", "h4")
    if node.tag == "ul" and len(links := node.css("a[href]")) > 1:
        linked = sum(len(link.text(strip=True)) for link in links)
        if linked > 0.9 * len(node.text(strip=True)) and all(parent.tag != "td" for parent in ancestors(node)):
            return True
    if node.attrs.get("role") in _ROLES:
        return True
    name = label(node)
    if "modal" in name:
        return not node.css_first("figcaption, table")
    return _names_furniture(name) and not _is_named_for_heading(node)


def _is_named_for_heading(node: LexborNode) -> bool:
    """The id of a section on "Social behaviour" or "Related kinases" may be made of those words."""
    heading = node.css_first(HEADINGS) if node.id else None
    if heading is None or _names_furniture((node.attrs.get("class") or "").lower()):
        return False
    return _names_furniture(words(heading).lower()) and any(len(part.text()) > PROSE_LENGTH for part in node.css("p"))


def _drop_furniture(root: LexborNode) -> None:
    size = len(root.text(strip=True))
    # The selection has parents before their children, and can include the root.
    for node in root.css("div,section,aside,header,footer,ul,ol,button,span[class*=hidden],span[class*=sr-only]"):
        if node.mem_id != root.mem_id and _is_furniture(node) and not _holds_article(node, size):
            node.decompose(recursive=False)


def _holds_article(node: LexborNode, page_size: int) -> bool:
    """A wrapper may be named for what lies beside the article, as in "content with-sidebar"."""
    size = len(node.text(strip=True))
    if size < PROSE_LENGTH:
        return False
    kinds = {section_of_heading(words(heading)) for heading in node.css("h1,h2,h3")} - {None}
    return len(kinds) > 1 or (size > page_size / 2 and not re.search(r"ref|biblio|cit-|comment|review", label(node)))


def _drop_other_sections(root: LexborNode) -> None:
    """Drop references, reviews and the like, from their heading to the next of its rank or their container's end."""
    for heading in root.css(HEADINGS):
        if not _OTHER_HEADING.fullmatch(words(heading)):
            continue
        peers = ",".join(f"h{rank}" for rank in range(1, int((heading.tag or "h6")[1]) + 1))
        node: LexborNode | None = heading_block(heading)
        while node is not None:
            following = node.next
            node.decompose(recursive=False)
            node = (
                None if following is None or (following.is_element_node and following.css_first(peers)) else following
            )


def _around_prose(root: LexborNode) -> LexborNode:
    """The smallest element with all the long paragraphs, section headings, figures and tables."""
    anchors = [node for node in root.css("p, figcaption, table") if len(node.text(strip=True)) >= PROSE_LENGTH]
    anchors += [heading for heading in root.css("h2,h3") if section_of_heading(words(heading))]
    if len(anchors) < 2:
        return root
    around = list(ancestors(anchors[0]))
    levels = {node.mem_id: level for level, node in enumerate(around)}
    level = max(next(levels[up.mem_id] for up in ancestors(node) if up.mem_id in levels) for node in anchors)
    # Some publishers write paragraphs as <div>, so that the anchors may miss most of the text.
    size = len(root.text(strip=True))
    return next(node for node in around[level:] if len(node.text(strip=True)) >= 0.8 * size)
