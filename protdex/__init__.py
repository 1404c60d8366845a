"""Index full-text articles, ask which mention a protein, and look up protein names in new ones.

Everything public is an attribute of this module. Each is imported on first use, so a job loads only what it needs.
"""

import importlib
import warnings
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Python 3.12 and later warn of Whoosh's old escapes when they first compile it.
warnings.filterwarnings("ignore", module=".*whoosh")

_MODULES = {
    "articles": "look_up look_up_mentions read",
    "index": "Index",
    "indexer.article": "Article",
    "indexer.batch": "Sentence split_sentences",
    "indexer.codec": "StrictPhrase",
    "indexer.errors": "Problem ProtdexError",
    "indexer.output": "whole_file",
    "indexer.pool": "Workers",
    "indexer.snapshot": "Info",
    "indexer.updates": "Added",
    "lookup.dictionary": "Dictionary",
    "lookup.dictionary_files": "read_names",
    "lookup.export": "write",
    "lookup.found": "Mention NameCount",
    "lookup.rows": "Rows",
    "lookup.scan": "Reading",
    "lookup.search": "Hit SentenceHit",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from protdex.articles import look_up as look_up
    from protdex.articles import look_up_mentions as look_up_mentions
    from protdex.articles import read as read
    from protdex.index import Index as Index
    from protdex.indexer.article import Article as Article
    from protdex.indexer.batch import Sentence as Sentence
    from protdex.indexer.batch import split_sentences as split_sentences
    from protdex.indexer.codec import StrictPhrase as StrictPhrase
    from protdex.indexer.errors import Problem as Problem
    from protdex.indexer.errors import ProtdexError as ProtdexError
    from protdex.indexer.output import whole_file as whole_file
    from protdex.indexer.pool import Workers as Workers
    from protdex.indexer.snapshot import Info as Info
    from protdex.indexer.updates import Added as Added
    from protdex.lookup.dictionary import Dictionary as Dictionary
    from protdex.lookup.dictionary_files import read_names as read_names
    from protdex.lookup.export import write as write
    from protdex.lookup.found import Mention as Mention
    from protdex.lookup.found import NameCount as NameCount
    from protdex.lookup.rows import Rows as Rows
    from protdex.lookup.scan import Reading as Reading
    from protdex.lookup.search import Hit as Hit
    from protdex.lookup.search import SentenceHit as SentenceHit
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'protdex' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"protdex.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(_HOMES)
