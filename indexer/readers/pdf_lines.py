"""The lines of a PDF page: their text, where they stand and the order they are read in."""

import ctypes
import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from math import hypot

import pypdfium2
import pypdfium2.raw as pdfium

from protdex.indexer.markup.marks import END_SUPERSCRIPT, SUPERSCRIPT

SPLIT_WORD = "\ufffe"  # PDFium's sign for a hyphen at the end of a line

_LINE = re.compile(rf"[^\s{SPLIT_WORD}](?:[^\r\n{SPLIT_WORD}]*[^\s{SPLIT_WORD}])?{SPLIT_WORD}?")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_NO_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufdef]")
_FILLER = "\1"
# Asking for every character's place would cost more than the parsing, and a superscript rarely starts elsewhere.
_MAY_RISE = re.compile(r"[0-9+−/][^ ]*")
_SPACE = re.compile(" ")


@dataclass(slots=True)
class Line:
    """A line of text and where it stands on its page."""

    text: str
    page: int
    left: float  # these three are shares of the page's width and height, from its top left corner
    right: float
    top: float
    size: float  # of its font, as a share of the page's height


def page_lines(page: pypdfium2.PdfPage, number: int) -> list[Line]:
    """The lines in the order that the file draws them."""
    characters = _Characters(page)
    lines: list[Line] = []
    for found in _LINE.finditer(characters.text):
        for start, end in characters.columns(*found.span()):
            (left, top), (right, _) = characters.origin(start), characters.origin(end - 1)
            size = max(characters.size(start), characters.size((start + end) // 2))
            text = _NO_TEXT.sub("", characters.marked(start, end, size)).strip()
            if not text:
                continue
            last = lines[-1] if lines else None
            # PDFium also breaks a line where the baseline shifts, as around a superscript.
            if (
                last
                and abs(top - last.top) < 0.6 * max(size, last.size)
                and 0 <= left - last.right < characters.wide(size)
            ):
                last.text += text if text[0] in ",.;:)]" else " " + text
                last.right, last.top, last.size = right, max(top, last.top), max(size, last.size)
            else:
                lines.append(Line(text, number, left, right, top, size))
    characters.page.close()
    return lines


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Between two lines that cross the middle of the page, the left column comes before the right."""
    ordered: list[Line] = []
    right_column: list[Line] = []
    for line in lines:
        if line.left > 0.48:
            right_column.append(line)
            continue
        if line.right > 0.52:
            ordered += right_column
            right_column = []
        ordered.append(line)
    return ordered + right_column


class _Characters:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page.get_textpage()
        self.raw = self.page.raw
        self.left, bottom, right, self.top = page.get_bbox()
        self.width, self.height = (right - self.left) or 1.0, (self.top - bottom) or 1.0
        # PDFium counts in UTF-16. The characters that take two units are mathematical forms of letters.
        text = self.page.get_text_range(errors="replace").replace("\2", SPLIT_WORD)
        self.text = _ASTRAL.sub(lambda found: unicodedata.normalize("NFKC", found[0])[0] + _FILLER, text)
        self.is_aligned = len(self.text) == self.page.count_chars()
        self.x, self.y, self.matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()

    def _index(self, at: int) -> int:
        return at if self.is_aligned else int(pdfium.FPDFText_GetCharIndexFromTextIndex(self.raw, at))

    def origin(self, at: int) -> tuple[float, float]:
        """Where a character's baseline starts."""
        pdfium.FPDFText_GetCharOrigin(self.raw, self._index(at), self.x, self.y)
        return (self.x.value - self.left) / self.width, (self.top - self.y.value) / self.height

    def size(self, at: int) -> float:
        index = self._index(at - (self.text[at] == " "))
        pdfium.FPDFText_GetMatrix(self.raw, index, self.matrix)
        return float(pdfium.FPDFText_GetFontSize(self.raw, index) * hypot(self.matrix.c, self.matrix.d) / self.height)

    def wide(self, size: float) -> float:
        """A step between two characters that no space between words explains."""
        return float(1.8 * size * self.height / self.width)

    def columns(self, start: int, end: int) -> list[tuple[int, int]]:
        """A file that draws its page row by row gives both columns as one line."""
        if end - start > 50 and self.origin(start)[0] < 0.3 and self.origin(end - 1)[0] > 0.52:
            spaces = [space.start() for space in _SPACE.finditer(self.text, start, end)]
            gutter = bisect_left(spaces, 0.49, key=lambda space: self.origin(space + 1)[0])
            if 2 < gutter < len(spaces) and self.text[start:end].count("e") > 3:
                at = spaces[gutter]
                before, after = self.origin(at - 1)[0], self.origin(at + 1)[0]
                if after < 0.56 and after - before > self.wide(self.size(at + 1)):
                    return [(start, at), (at + 1, end)]
        return [(start, end)]

    def marked(self, start: int, end: int, size: float) -> str:
        """A line's text with marks around its superscripts."""
        parts: list[str] = []
        done = start
        for found in _MAY_RISE.finditer(self.text, start + 1, end):
            word = max(self.text.rfind(" ", start, found.start()) + 1, start)
            if not self.text[word].isalpha():
                continue
            level = self.origin(word)[1] - 0.2 * size
            if (
                min(
                    self.origin(found.start())[1],
                    self.origin(max(found.start(), found.end() - 2))[1],
                    self.origin(found.end() - 1)[1],
                )
                > level
            ):
                continue
            raised = [at for at in range(word, found.end()) if self.origin(at)[1] < level]
            if raised:
                first, stop = raised[0], raised[-1] + 1
                script = self.text[first:stop]
                parts += self.text[done:first], SUPERSCRIPT, script, END_SUPERSCRIPT
                done = stop
        return "".join(parts) + self.text[done:end]
