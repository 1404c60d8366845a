"""PDF with a text layer: from lines to paragraphs, without running heads and references."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import pypdfium2

from protdex.indexer.article import Article, Markup, identifiers, section_of_heading, year_in
from protdex.indexer.errors import UnreadableError
from protdex.indexer.files.limits import MAX_TEXT_BYTES, too_large
from protdex.indexer.markup.marks import BREAK, END, START, mark_named_citations, to_article
from protdex.indexer.readers.pdf_lines import SPLIT_WORD, Line, in_reading_order, page_lines

_PAGE = "\ufdef"  # stands before the first word of a page until its offset is known
_MARGIN = 0.12  # of the page
_LEAST_TEXT_A_PAGE = 20  # characters; a scan may still have a stamp

_NUMBER = r"(?:(?:\d+|[IVX]+)\.?\s*\|?\s+)?"
_MAIN_HEADING = re.compile(
    _NUMBER
    + r"(?:abstract|summary|introduction|background|(?:(?:online|star.?|materials? (?:and|&)|patients and) ?)?methods?"
    r"(?: and materials)?|experimental(?: procedures?| section)?|results(?: (?:and|&) discussion)?|discussion"
    r"|conclusions?|concluding remarks|acknowledge?ments?|funding|appendix.{0,3}|figure legends"
    r"|supp(?:orting|lementa\w+) (?:information|materials?|data))",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|(?P<table>Table|TABLE)) ?S?\d+ ?(?:[.:|] ?[A-Z(]|[.:]?$| [A-Z])")
_REFERENCES = re.compile(
    _NUMBER + r"\W{0,2}(?:references?(?: and notes| cited)?|bibliography|literature cited|notes and references):?",
    re.IGNORECASE,
)
_AUTHOR = re.compile(r"[a-z],? [A-Z]{1,3}[.,:] ?[A-Z(&\d]|\b[A-Z]\. [A-Z][a-z]+,")
_LOCATOR = re.compile(r"\d\)?[:,] ?(?:pp\. )?[A-Za-z]?\d+ ?[–-] ?[A-Za-z]?\d|doi[:.]|\((?:19|20)\d\d\)\.")
_LONGEST_REFERENCE = 8  # lines
_COMPOUND_END = re.compile(
    r"(?:induced|inducible|dependent|independent|mediated|binding|specific|like|related|associated|deficient|positive"
    r"|negative|treated|activated|regulated|expressing|containing|interacting|derived|based|tagged|bound|null|type"
    r"|alpha|beta|gamma|kinase|receptor)\b"
)
_FIRST_WORD = re.compile(r"\w*")


def read_pdf(data: bytes, source: str) -> Article:
    """The article of a PDF, with the offsets of its pages."""
    pages = _load(data)
    if sum(len(line.text) for lines in pages for line in lines) < _LEAST_TEXT_A_PAGE * max(len(pages), 1) / 2:
        raise UnreadableError("is a PDF with no text layer, probably a scan; run OCR on it, for example with ocrmypdf")
    front = "\n".join(line.text for line in pages[0])
    lines = [line for page in _without_running_heads(pages) for line in in_reading_order(page)]
    if not lines:
        raise UnreadableError("is a PDF with only a stamp on each page; run OCR on it, for example with ocrmypdf")
    title = _title(lines)
    lines = _without_references(lines)
    article = to_article(
        _marked(lines, title).encode(errors="replace"),
        source,
        **identifiers(doi=_own_doi(front)),
        year=year_in("".join(re.findall(r"(?i)(?:©|copyright|published)\W[^\n]{0,30}", front))),
        markup=Markup.PDF,
    )
    return _with_pages(article)


def _load(data: bytes) -> list[list[Line]]:
    # PDFium rebuilds a file that has lost its end, and would give part of an article for the whole.
    if b"%%EOF" not in data[-65536:]:
        raise UnreadableError("is cut short or is not a PDF; download it again")
    try:
        with pypdfium2.PdfDocument(data) as document:
            pages, size = [], 0
            for number, page in enumerate(document):
                pages.append(page_lines(page, number))
                page.close()
                size += sum(len(line.text) for line in pages[-1])
                if size > MAX_TEXT_BYTES:
                    raise too_large("text", MAX_TEXT_BYTES)
            return pages
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnreadableError("is an encrypted PDF; save a copy without its password") from error
        raise UnreadableError("is a damaged PDF; download it again") from error


def _own_doi(front: str) -> str:
    """The first page's DOI, if it has only one: a wrong one would pass this article off as another."""
    dois = {
        doi.rstrip(".,;)").lower(): doi.rstrip(".,;)")
        for doi in re.findall(r"10\.\d{4,9}/[!-~]+(?<![-/.])(?=[.]?(?:\s|$))", front)
    }
    shortest = min(dois, key=len, default="")
    return (
        dois[shortest]
        if dois and all(doi.startswith(shortest) for doi in dois) and re.search(r"/.*\d", shortest)
        else ""
    )


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head stands in the margin of many pages, and differs only in its numbers."""

    def key(line: Line) -> tuple[str, bool] | None:
        in_margin = not _MARGIN < line.top < 1 - _MARGIN or line.left > 1 - _MARGIN / 2 or line.right < _MARGIN / 2
        return (re.sub(r"[\d\s]+", "", line.text), line.top < 0.5) if in_margin else None

    keys = [[key(line) for line in lines] for lines in pages]
    counts = Counter(found for page in keys for found in set(page) if found)
    least = max(2, len(pages) // 3)
    return [
        [line for line, found in zip(lines, page, strict=True) if not found or counts[found] < least]
        for lines, page in zip(pages, keys, strict=True)
    ]


def _title(lines: list[Line]) -> list[Line]:
    """The lines of the largest type that says a few words on the first page, if that is larger than the text's."""
    front = [line for line in lines if line.page == 0]
    wordy = [line for line in front if line.text.count(" ") > 1]
    if not wordy:
        return []
    largest = max(wordy, key=lambda line: round(line.size, 3))
    if largest.size < 1.15 * sorted(line.size for line in lines)[len(lines) // 2]:
        return []
    start = end = front.index(largest)
    while start and _same_size(front[start - 1], largest) and _is_under(front[start], front[start - 1]):
        start -= 1
    while end + 1 < len(front) and _same_size(front[end + 1], largest) and _is_under(front[end + 1], front[end]):
        end += 1
    return front[start : end + 1]


def _without_references(lines: list[Line]) -> list[Line]:
    """Some journals give the list no heading, and some print methods or figures after it."""
    kept: list[Line] = []
    at = 0
    while at < len(lines):
        text = lines[at].text
        headed = bool(_REFERENCES.fullmatch(text))
        end = _references_end(lines, at, headed) if headed or (_AUTHOR.search(text) and len(kept) > 20) else at
        if end == at:
            kept.append(lines[at])
        at = max(end, at + 1)
    return kept


def _references_end(lines: list[Line], start: int, headed: bool) -> int:
    """The end of the list that starts at a line, or `start` if none does."""
    end, authors, locators = start, 0, 0
    for at in range(start + headed, len(lines)):
        text = lines[at].text
        if at - end > _LONGEST_REFERENCE or _MAIN_HEADING.fullmatch(text) or _CAPTION.match(text):
            break
        if not headed and not locators and (at - end > 3 or at - start > _LONGEST_REFERENCE):
            break
        has_author, has_locator = bool(_AUTHOR.search(text)), bool(_LOCATOR.search(text))
        if (
            has_author
            or has_locator
            or (authors and at - end < 3 and year_in(text) and _same_size(lines[at], lines[end - 1]))
        ):
            end, authors, locators = at + 1, authors + has_author, locators + has_locator
    if headed:
        return end if authors else start
    return end if min(authors, locators) >= max(3, (end - start) / 8) else start


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.07 * one.size


def _is_under(line: Line, above: Line) -> bool:
    return line.page == above.page and 0 < line.top - above.top < 2.6 * line.size


def _ends_paragraph(before: Line | None, line: Line, after: Line, spacing: float) -> bool:
    if line.text.endswith(SPLIT_WORD) and _same_size(line, after):
        return False
    if _CAPTION.match(after.text) and not (_is_under(after, line) and line.text[-1].islower()):
        return True
    if _MAIN_HEADING.fullmatch(line.text) and not line.text.islower():
        return True
    if line.text.endswith(",") or (after.text[0].islower() and not line.text.endswith(".")):
        return not _same_size(line, after) and not _is_under(after, line)
    if not _same_size(line, after) or (_MAIN_HEADING.fullmatch(after.text) and not after.text.islower()):
        return True
    is_finished = line.text[-1] in ".?!"
    if not _is_under(after, line):
        return is_finished or (after.page == line.page and after.top >= line.top)
    if after.top - line.top > max(1.35 * spacing, 1.5 * line.size):
        return True
    is_indented = after.left - line.left > 0.01
    edge = max(after.right, before.right if before and _is_under(line, before) else 0)
    is_short = edge - line.right > (0.08 if is_finished else 0.3) * (edge - line.left)
    return is_short or (is_finished and is_indented)


def _paragraphs(lines: list[Line], title: list[Line]) -> Iterator[list[Line]]:
    steps = sorted(line.top - above.top for above, line in pairwise(lines) if _is_under(line, above))
    spacing = steps[len(steps) // 2] if steps else 0.0
    start = 0
    in_title = set(map(id, title))
    for at, (line, after) in enumerate(pairwise(lines)):
        titled = (id(line) in in_title) + (id(after) in in_title)
        if titled == 1 or (not titled and _ends_paragraph(lines[at - 1] if at else None, line, after, spacing)):
            yield lines[start : at + 1]
            start = at + 1
    yield lines[start:]


def _marked(lines: list[Line], title: list[Line]) -> str:
    vocabulary = set(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
    parts: list[str] = []
    page = -1
    for paragraph in _paragraphs(lines, title):
        text = ""
        for line in paragraph:
            text = _joinable(text, line.text, vocabulary) + _PAGE * (line.page - page) + line.text
            page = line.page
        text = mark_named_citations(text.replace(SPLIT_WORD, "-"))
        first = paragraph[0].text
        if title and paragraph[0] is title[0]:
            parts += START["title"], text, END
        elif caption := _CAPTION.match(first):
            parts += START["table" if caption["table"] else "caption"], text, END
        elif _MAIN_HEADING.fullmatch(first):
            parts += END, START[section_of_heading(first) or "other"], text, BREAK
        else:
            parts += text, BREAK
    return "".join(parts)


def _joinable(text: str, following: str, vocabulary: set[str]) -> str:
    """Text with the ending that lets the next line follow it."""
    if not text.endswith(SPLIT_WORD):
        return text if not text or (text.endswith(("-", "‐", "/")) and not text[:-1].endswith(" ")) else text + " "
    left = text[-40:-1].rpartition(" ")[2].lstrip("([").replace(_PAGE, "")
    right = _FIRST_WORD.match(following)[0]  # type: ignore[index]
    # The article's own spelling elsewhere is the best guide.
    if f"{left}{right}".lower() in vocabulary:
        return text[:-1]
    is_compound = f"{left}-{right}".lower() in vocabulary or _COMPOUND_END.match(right) or right in ("and", "or")
    is_plain = left[-2:].isalpha() and left[-2:].islower() and right.isascii() and right.isalpha() and right.islower()
    return text[:-1] if is_plain and not is_compound else text[:-1] + "-" + " " * (right in ("and", "or"))


def _with_pages(article: Article) -> Article:
    pieces = article.utf8.split(_PAGE.encode())
    starts = list(accumulate(map(len, pieces[:-1])))
    width = len(_PAGE.encode())
    marked_starts = [start + width * number for number, start in enumerate(starts)]
    outline = tuple((at - width * bisect_left(marked_starts, at), section) for at, section in article.outline)
    title = article.title.replace(_PAGE, "")
    return replace(article, utf8=b"".join(pieces), title=title, outline=outline, pages=tuple(starts))
