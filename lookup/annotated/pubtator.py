"""Articles with their mentions in PubTator's format."""

import re
from collections.abc import Iterable, Iterator

from protdex.lookup.mentions.results import Annotated
from protdex.lookup.output.labels import CONTROL, labelled, ncbi_type, one_word

_NOT_PUBTATOR = re.compile(rf"{CONTROL.pattern}|\|(?=[ta]\|)")  # readers look for |t| anywhere in a line
_LINE_END = re.compile(r"[\r\n]|\Z")


def _title_end(annotated: Annotated) -> int:
    """Readers join the two lines of a record with one space, so the title must end at one, outside any mention."""
    ends = (found.start() for found in _LINE_END.finditer(annotated.article.text))
    return next(end for end in ends if not any(each.start < end < each.end for each in annotated.mentions))


def pubtator(articles: Iterable[Annotated]) -> Iterator[str]:
    """The text of a PubTator file, in pieces."""
    for label, annotated in labelled(articles, one_word):
        text = _NOT_PUBTATOR.sub(" ", annotated.article.text)
        title = text[: _title_end(annotated)].rstrip()  # readers drop spaces at a line's end
        yield f"{label}|t|{title}\n{label}|a|{text[len(title) + 1 :].rstrip()}\n"
        for each in annotated.mentions:
            identifiers = ";".join(map(one_word, each.identifiers)) or "-"
            cells = label, each.start, each.end, text[each.start : each.end], ncbi_type(each), identifiers
            yield "\t".join(map(str, cells)) + "\n"
        yield "\n"
