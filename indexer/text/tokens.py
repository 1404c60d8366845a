"""The tagger's tokens: words divided at dashes, dots and changes between letters and digits, and punctuation marks."""

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.ranges import count_before
from protdex.indexer.native.types import I64, U8, U32
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.words import DIGIT, IGNORED, JOINER, MARK, SPACE, character_at, character_kinds


@kernel
def _find_tokens(text: U8, kinds: U8, word_starts: U32, word_ends: U32, starts: U32, ends: U32, opens: U8) -> int:
    count = at = 0
    for word in range(len(word_starts) + 1):
        until = wide(word_starts[word]) if word < len(word_starts) else len(starts)
        while at < until:
            point, after = character_at(text, at)
            if kinds[point] != SPACE and kinds[point] != IGNORED and point >= 32:
                starts[count], ends[count], opens[count] = at, after, 1
                count += 1
            at = after
        if word == len(word_starts):
            break
        last = 0  # 1 after a letter, 2 after a digit, 3 after a dash or dot
        while at < word_ends[word]:
            point, after = character_at(text, at)
            kind = kinds[point]
            now = 3 if kind == JOINER else 2 if kind == DIGIT else last if kind == IGNORED or kind == MARK else 1
            starts[count], opens[count] = at, last == 0
            count += now != last
            ends[count - 1], at, last = after, after, now
    return count


class Tokens:
    """The pieces and punctuation marks of a batch: token i is the bytes from starts[i] to ends[i].

    A *unit* is a whole word or a mark outside any word, and unit j is the tokens from units[j] to units[j + 1].
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, words = batch, batch.words
        starts, ends = np.empty((2, len(words.utf8)), np.uint32)
        opens = np.empty(len(words.utf8), np.uint8)
        count = _find_tokens(words.text, character_kinds(), words.starts, words.ends, starts, ends, opens)
        self.starts, self.ends = starts[:count], ends[:count]
        self.units: I64 = np.append(np.flatnonzero(opens[:count].view(bool)), count)
        # The first token of each sentence, and of each article. Marks between sentences make sentences of their own.
        firsts = count_before(self.starts, batch.cuts)
        self.sentences: I64 = firsts[np.diff(firsts, prepend=-1) > 0]
        self.articles: I64 = np.searchsorted(self.starts, batch.article_bytes.astype(np.uint32))

    def __len__(self) -> int:
        return len(self.starts)
