"""Articles as a token on each line, with its offsets and IOB2 tag."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from protdex.indexer.text.batch import Batch
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.annotated.passages import apart
from protdex.lookup.mentions.results import Annotated
from protdex.lookup.output.labels import kind_of, labelled, one_word


def _sentence_tokens(annotated: Annotated, edges: list[int]) -> Iterator[list[tuple[int, int]]]:
    """Words and punctuation marks, cut again at the edges of mentions, as in p53-dependent."""
    batch = Batch([annotated.article])
    tokens = Tokens(batch)
    starts = batch.offsets(tokens.starts[tokens.units[:-1]]).tolist()
    ends = batch.offsets(tokens.ends[tokens.units[1:] - 1]).tolist()
    for first, last in pairwise(tokens.units.searchsorted(tokens.sentences).tolist()):
        yield [
            span
            for start, end in zip(starts[first:last], ends[first:last], strict=True)
            for span in pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
        ]


def iob2(articles: Iterable[Annotated]) -> Iterator[str]:
    """The text of an IOB2 file, in pieces."""
    for label, annotated in labelled(articles, one_word):
        text, mentions = annotated.article.text, apart(annotated.mentions)
        ends, last = [each.end for each in mentions], None
        yield f"-DOCSTART-\t{label}\t-\tO\n\n"
        for sentence in _sentence_tokens(annotated, sorted({*ends, *(each.start for each in mentions)})):
            lines = []
            for start, end in sentence:
                number, tag = bisect_right(ends, start), "O"
                if number < len(mentions) and mentions[number].start <= start:
                    tag, last = f"{'I' if number == last else 'B'}-{kind_of(mentions[number])}", number
                lines.append(f"{text[start:end]}\t{start}\t{end}\t{tag}\n")
            yield "".join(lines) + "\n"
