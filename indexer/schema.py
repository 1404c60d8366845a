"""The Whoosh schema: a document for each sentence. This module's path is part of the index format."""

from collections.abc import Iterator
from typing import Any

from whoosh import analysis, fields

from protdex.indexer.text.words import Words, code_points, encode, word_key

FIELD = "text"


class StrictTokenizer(analysis.Tokenizer):
    """A Whoosh analyser that gives the keys of the strict rule, with no stemming and no stop words."""

    def __call__(
        self,
        value: str,
        positions: bool = False,
        chars: bool = False,
        start_pos: int = 0,
        start_char: int = 0,
        **options: Any,
    ) -> Iterator[Any]:
        token = analysis.Token(positions, chars, mode=options.get("mode", ""))
        spans = [(0, len(value))]
        if options.get("tokenize", True):
            words = Words(encode(value))
            starts, ends = (code_points(words.text, each).tolist() for each in (words.starts, words.ends))
            spans = list(zip(starts, ends, strict=True))
        for number, (start, end) in enumerate(spans):
            token.original = value[start:end]
            token.text, token.boost, token.stopped = word_key(token.original), 1.0, False
            token.pos, token.startchar, token.endchar = start_pos + number, start_char + start, start_char + end
            yield token


SCHEMA = fields.Schema(
    text=fields.TEXT(analyzer=StrictTokenizer(), stored=True, multitoken_query="phrase"),
    **dict.fromkeys(("article", "title", "source", "section", "start", "end"), fields.STORED),
)
