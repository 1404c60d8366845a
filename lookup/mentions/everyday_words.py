"""The names of a user's gene table that the strict rule would find in any text: `and`, `in`, `white`, `2`."""

import warnings

import numpy as np

from protdex.indexer.native.types import F64, I64
from protdex.indexer.text.strict_keys import strict_keys
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.usage import spelling_hashes
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.token_shapes import spell

_COMMON = 7  # the background's `articles` for a word in 64 of its 5,000
_SELDOM_A_PROTEIN = 0.25  # of the articles that have a word


def _share_as_protein(words: list[str], levels: I64) -> F64:
    """In about what share of its articles each word is a protein. `levels` are the background's `articles`."""
    uses = LinkingModel.shipped().usage.of_spellings(spelling_hashes(words))
    # Usage knows only the articles in which a word could be a name, and for "and" those are a few oddities.
    considered = 2 ** (uses["corpus articles"] / 12) - 1
    tagged = (uses["corpus tagged"].clip(min=1) - 1) / 30
    return np.asarray(tagged * np.minimum(considered / 2.0 ** (levels - 1), 1))


def _everyday_words(names: list[str], table: GeneTable) -> list[str]:
    """Those that are common in articles and seldom a protein there, commonest first. A symbol such as SET is none."""
    words = strict_keys(names)  # the strict rule takes IMPACT for "impact", and B' for "B"
    articles = Background.shipped().columns(spell(words))["articles"].astype(np.int64)
    common = np.flatnonzero(articles >= _COMMON)
    common = common[np.argsort(-articles[common], kind="stable")]
    shares = _share_as_protein([words[each] for each in common.tolist()], articles[common])
    seldom = common[shares < _SELDOM_A_PROTEIN].tolist()
    return [names[each] for each in seldom if not _is_symbol_in_capitals(words[each], table)]


def _is_symbol_in_capitals(word: str, table: GeneTable) -> bool:
    genes = table.listings([word]).genes.tolist() if len(word) > 1 and word.isupper() else []
    return any(table.gene(gene).symbol == word for gene in genes)


def without_everyday_words(dictionary: Dictionary) -> Dictionary:
    """A user's gene table without its everyday words, which a warning lists. Any other dictionary is left as it is."""
    table = dictionary.genes
    if table is None or table is GeneTable.shipped():
        return dictionary
    left_out = _everyday_words(list(dict.fromkeys(dictionary.names)), table)
    if not left_out:
        return dictionary
    warnings.warn(
        "These names of the dictionary are everyday words, and were left out. "
        f"`lookup --variants` and `tag` judge them in context: {', '.join(left_out)}",
        stacklevel=1,
    )
    return dictionary.without(left_out)
