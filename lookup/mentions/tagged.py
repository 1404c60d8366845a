"""A tagger as a recogniser."""

import numpy as np

from protdex.indexer.text.batch import Batch
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import Keys
from protdex.lookup.genes.linking import Definitions
from protdex.lookup.genes.thesaurus import Thesaurus
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.table import Found
from protdex.lookup.rows import Coded
from protdex.lookup.spelling.abbreviations import defined_in
from protdex.lookup.tagger.interface import Tagger


class TaggerRecogniser(Recogniser):
    """The recogniser that finds what a tagger takes for names. A mention's name is its text, with plain spaces."""

    def __init__(self, tagger: Tagger, min_confidence: float, thesaurus: Thesaurus | None) -> None:
        self.tagger, self.min_confidence, self.thesaurus = tagger, min_confidence, thesaurus

    def find(self, batch: Batch) -> Found:
        tagged, texts = self.tagger.tag(batch, self.min_confidence), GrowingVocabulary()
        ids = texts.add(Keys(batch.words.text, tagged.starts, tagged.ends, 0))
        names: dict[str, int] = {}
        codes = np.array([names.setdefault(" ".join(text.split()), len(names)) for text in texts.strings()], np.uint32)
        return Found(
            tagged.starts,
            tagged.ends,
            codes[ids],
            list(names),
            Coded(self.tagger.classes, tagged.classes),
            tagged.confidence,
        )

    def definitions(self, batch: Batch) -> Definitions:
        return {(article, short): long for article, short, long in reversed(defined_in(batch))}
