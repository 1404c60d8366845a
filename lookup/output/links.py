"""Where an article or a gene is on the web. An identifier only ever fills a slot in a known address."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from protdex.indexer.article import Article
from protdex.lookup.genes.gene import GENE_PAGES


class Link(NamedTuple):
    """An identifier and its web address, which is empty for a database that is not known."""

    label: str
    url: str


def gene_links(identifiers: Iterable[str]) -> list[Link]:
    """A link for each identifier."""
    parts = ((each, *each.partition(":")) for each in identifiers)
    return [Link(each, GENE_PAGES.get(prefix, "").format(quote(rest, safe=""))) for each, prefix, _, rest in parts]


def article_links(article: Article) -> list[Link]:
    """To PubMed, PubMed Central and the publisher, as far as the article has their identifiers."""
    pages = (
        ("PubMed {}", "https://pubmed.ncbi.nlm.nih.gov/{}/", article.pmid),
        ("{}", "https://pmc.ncbi.nlm.nih.gov/articles/{}/", article.pmcid),
        ("doi:{}", "https://doi.org/{}", article.doi),
    )
    return [Link(label.format(value), url.format(quote(value))) for label, url, value in pages if value]
