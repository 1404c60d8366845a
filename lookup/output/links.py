"""Where an article or a gene is on the web. An identifier only ever fills a slot in a known address."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from protdex.indexer.article import Article
from protdex.lookup.genes.gene import GENE_PAGES
from protdex.lookup.search.hits import Hit


class Link(NamedTuple):
    """An identifier and its web address, which is empty for a database that is not known."""

    label: str
    url: str


def gene_links(identifiers: Iterable[str]) -> list[Link]:
    """A link for each identifier."""
    parts = ((each, *each.partition(":")) for each in identifiers)
    return [Link(each, GENE_PAGES.get(prefix, "").format(quote(rest, safe=""))) for each, prefix, _, rest in parts]


def _pages(pmid: str, pmcid: str, doi: str) -> list[Link]:
    pages = (
        ("PubMed {}", "https://pubmed.ncbi.nlm.nih.gov/{}/", pmid),
        ("{}", "https://pmc.ncbi.nlm.nih.gov/articles/{}/", pmcid),
        ("doi:{}", "https://doi.org/{}", doi),
    )
    return [Link(label.format(value), url.format(quote(value))) for label, url, value in pages if value]


def article_links(article: Article) -> list[Link]:
    """To PubMed, PubMed Central and the publisher, as far as the article has their identifiers."""
    return _pages(article.pmid, article.pmcid, article.doi)


@lru_cache(1 << 14)
def _titled(article: str, title: str, year: int | None, pmid: str, doi: str) -> Link:
    pages = _pages(pmid, article if article.startswith("PMC") and article[3:].isdecimal() else "", doi)
    return Link((title or article) + (f" ({year})" if year else ""), pages[0].url if pages else "")


def hit_link(hit: Hit) -> Link:
    """An article's title and year, with its page on the web if it has one."""
    return _titled(hit.article, hit.title, hit.year, hit.pmid, hit.doi)
