"""What annotation formats call articles and kinds of name, in characters that each format can hold."""

import re
from collections.abc import Callable, Iterable, Iterator

from protdex.lookup.mentions.results import Annotated, Mention

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def kind_of(mention: Mention) -> str:
    """A mention's class as one word."""
    return re.sub(r"[^\w-]", "_", mention.kind or "protein")


def ncbi_type(mention: Mention) -> str:
    """A mention's class as NCBI's tools name it. They call a gene and its product alike a Gene."""
    return "Gene" if kind_of(mention) == "protein" else kind_of(mention)


def one_word(name: str) -> str:
    """A name without spaces, bars and control characters."""
    return re.sub(r"[\s|]", "_", CONTROL.sub(" ", name))


def labelled(articles: Iterable[Annotated], clean: Callable[[str], str] = str) -> Iterator[tuple[str, Annotated]]:
    """Each article under an id of its own, even to a file system that ignores case: `a`, then `a-2`."""
    copies: dict[str, int] = {}
    for annotated in articles:
        label = base = clean(annotated.article.id)
        while label.casefold() in copies:
            copies[base.casefold()] += 1
            label = f"{base}-{copies[base.casefold()]}"
        copies[label.casefold()] = 1
        yield label, annotated
