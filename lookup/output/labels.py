"""What annotation formats call articles and kinds of name, in characters that each format can hold."""

import re
from collections.abc import Callable, Iterable, Iterator

from protdex.lookup.mentions.results import Annotated, Mention

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_SUBJECT = 100


def kind_of(mention: Mention) -> str:
    """A mention's class as one word."""
    return re.sub(r"[^\w-]", "_", mention.kind or "protein")


def ncbi_type(mention: Mention) -> str:
    """A mention's class as NCBI's tools name it. They call a gene and its product alike a Gene."""
    return "Gene" if kind_of(mention) == "protein" else kind_of(mention)


def one_word(name: str) -> str:
    """A name without spaces, bars and control characters."""
    return re.sub(r"[\s|]", "_", CONTROL.sub(" ", name))


class DistinctLabels:
    """The labels of one output, which differ even to a reader that ignores case: `a`, then `a-2`."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}

    def take(self, base: str) -> str:
        """A label that has not been given yet."""
        label = base
        while label.casefold() in self._copies:
            self._copies[base.casefold()] += 1
            label = f"{base}-{self._copies[base.casefold()]}"
        self._copies[label.casefold()] = 1
        return label


def labelled(articles: Iterable[Annotated], clean: Callable[[str], str] = str) -> Iterator[tuple[str, Annotated]]:
    """Each article under an id of its own."""
    labels = DistinctLabels()
    return ((labels.take(clean(annotated.article.id)), annotated) for annotated in articles)


def file_name(subject: str, ending: str) -> str:
    """A name that any system takes, for a file about a query or an article: `NF-κB-articles.csv`."""
    return "-".join([*re.findall(r"[^\W_]+(?:\.\d+)?", subject[:_LONGEST_SUBJECT]), ending])
