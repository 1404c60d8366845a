"""Collier and Takeuchi's tagger (2004): IOB2 tags for words and marks, from a window and the two tags before."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from protdex.indexer.errors import DamagedError, ProtdexError
from protdex.indexer.extras import MissingExtraError, experimental
from protdex.indexer.native.types import I64, U32
from protdex.indexer.segments.array_file import ArrayFile, as_json, save_compressed
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.collier.orthography import conjoined_class, orthographic_class
from protdex.lookup.collier.pairwise_svm import PairwiseClassifier, PairwiseSVMs
from protdex.lookup.collier.part_of_speech import PosTagger, head_nouns
from protdex.lookup.spelling.keys import spelled_out
from protdex.lookup.tagger.hashing import feature, hashed, shifted
from protdex.lookup.tagger.interface import MODEL_KIND, TaggedSpans
from protdex.lookup.tagger.token_shapes import TokenShapes

_REMEMBERED = 1 << 17  # distinct words


def _lemma(word: str) -> str:
    return str(experimental("simplemma").lemmatize(word.lower(), "en")).lower() if word else ""


def _soundex(word: str) -> str:
    """As Perl's Text::Soundex, which the paper used, this passes over all but letters."""
    return str(experimental("jellyfish").soundex("".join(filter(str.isalpha, spelled_out(word)))))


_OF_WORD: Mapping[str, Callable[[str], str]] = {
    name: lru_cache(_REMEMBERED)(function)
    for name, function in {
        "lemma": _lemma,
        "do": orthographic_class,
        "ndo": conjoined_class,
        "soundex": _soundex,
    }.items()
}
FEATURES = ("word", *_OF_WORD, "pos", "head")
WIDEST, _LONGEST_HISTORY = 3, 2


@dataclass(frozen=True)
class CollierTakeuchi:
    """The paper's parameters. The defaults are its BaseNDO -1+1."""

    features: tuple[str, ...] = ("word", "lemma", "ndo")
    window: tuple[int, int] = (1, 1)  # -n+m: words to the left and to the right
    previous_tags: int = _LONGEST_HISTORY
    C: float = 1.0  # which the paper leaves at TinySVM's default

    def __post_init__(self) -> None:
        if not self.features or not set(self.features) <= set(FEATURES) or len(set(self.features)) < len(self.features):
            given = ",".join(self.features)
            raise ProtdexError(f"The features {given!r} cannot be used. Name some of {', '.join(FEATURES)}, once each.")
        if len(self.window) != 2 or not all(type(side) is int and 0 <= side <= WIDEST for side in self.window):
            raise ProtdexError(f"The window {self.window} cannot be used. Give 0 to {WIDEST} words on each side.")
        if type(self.previous_tags) is not int or not 0 <= self.previous_tags <= _LONGEST_HISTORY or not self.C > 0:
            raise ProtdexError(f"These settings cannot be used. Give 0 to {_LONGEST_HISTORY} previous tags, and C > 0.")

    @property
    def offsets(self) -> range:
        """The offset of each word of the window from the word to be tagged."""
        return range(-self.window[0], self.window[1] + 1)

    @property
    def slots(self) -> int:
        """How many features a word has."""
        return self.previous_tags + len(self.features) * len(self.offsets)

    @property
    def needs_speech(self) -> bool:
        """Whether a part-of-speech tagger is called for."""
        return not {"pos", "head"}.isdisjoint(self.features)

    def history(self, tags: int) -> U32:
        """The feature of each earlier tag at each step back. A last tag stands for the start of the sentence."""
        steps = [feature(f"tag-{step + 1}", np.arange(tags + 1)) for step in range(self.previous_tags)]
        return np.array(steps, np.uint32).reshape(-1, tags + 1)


class WordTokens:
    """A batch as the paper's tokens: whole words and single marks. Sentence i is sentences[i] to sentences[i + 1]."""

    def __init__(self, batch: Batch) -> None:
        self.tokens = tokens = Tokens(batch)
        self.starts, self.ends = tokens.starts[tokens.units[:-1]], tokens.ends[tokens.units[1:] - 1]
        self.sentences: I64 = np.searchsorted(tokens.units, tokens.sentences)
        self._strings = TokenShapes(tokens)
        keys = self._strings.keys
        utf8 = keys.text.tobytes()
        self._distinct = [utf8[a:b].decode() for a, b in zip(keys.starts.tolist(), keys.ends.tolist(), strict=True)]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def words(self) -> list[str]:
        """Each unit as it is written."""
        return [self._distinct[string] for string in self._strings.of_unit.tolist()]

    def _column(self, name: str, speech: PosTagger | None) -> U32:
        if name == "word":
            return self._strings.columns["cased"][self._strings.of_unit]
        if name in _OF_WORD:
            # 0 is for what lies beyond the sentence, and would be the hash of an empty value too.
            return hashed(map(_OF_WORD[name], self._distinct))[self._strings.of_unit] + np.uint32(1)
        assert speech
        values: list[str] = []
        for start, end in pairwise(self.sentences.tolist()):
            tags = speech.tag(words := tuple(self.words[start:end]))
            values += tags if name == "pos" else map(_OF_WORD["lemma"], head_nouns(words, tags))
        return hashed(values) + np.uint32(1)

    def features(self, settings: CollierTakeuchi, speech: PosTagger | None) -> U32:
        """The feature of each word, in a row for each slot of the window."""
        columns = {name: self._column(name, speech) for name in settings.features}
        return np.array(
            [
                feature(f"{name}{offset:+}", shifted(column, self.sentences, offset))
                for name, column in columns.items()
                for offset in settings.offsets
            ]
        )


class PaperTagger:
    """A trained model of the paper's kind. Tag 0 is O, and class c has the tags 2c + 1 for B and 2c + 2 for I."""

    def __init__(
        self, settings: CollierTakeuchi, classes: Sequence[str], machines: PairwiseSVMs, speech: PosTagger | None = None
    ) -> None:
        self.settings, self.classes, self.machines, self.speech = settings, classes, machines, speech
        tags = 2 * len(classes) + 1
        if not classes or not machines.is_sound(settings.slots, tags) or (settings.needs_speech and not speech):
            raise ValueError("the parts of the model do not fit together")
        self._classifier = PairwiseClassifier(machines, settings.slots, tags)

    def tag(self, batch: Batch, min_confidence: float = 0.5) -> TaggedSpans:
        """The names in a batch. Confidence grows from 0.5 with the narrowest win of a name's words."""
        units = WordTokens(batch)
        history = self.settings.history(self._classifier.tags)
        tags, margins = self._classifier.tag(units.features(self.settings, self.speech), history, units.sentences)
        classes = (tags - 1) // 2
        # As in the CoNLL script, an I that has nothing to continue starts a name.
        continues = (tags > 0) & (tags % 2 == 0) & (shifted(classes + 1, units.sentences, -1) == classes + 1)
        firsts = np.flatnonzero(~continues)
        lasts = np.append(firsts, len(tags))[1:] - 1
        confidence = 1 / (1 + np.exp(-2 * np.minimum.reduceat(margins, firsts).clip(0)))
        kept = (tags[firsts] > 0) & (confidence >= min_confidence)
        return TaggedSpans(units.starts[firsts[kept]], units.ends[lasts[kept]], classes[firsts[kept]], confidence[kept])

    def save(self, path: Path) -> None:
        """Write the model as arrays and JSON."""
        speech = self.speech and {"lexicon": self.speech.lexicon.tags, "rules": self.speech.rules}
        about = {"method": "paper", "classes": list(self.classes), "settings": asdict(self.settings), "speech": speech}
        save_compressed(path, *MODEL_KIND, {"about": as_json(about), **self.machines.arrays("machines.")})

    @classmethod
    def load(cls, file: ArrayFile) -> Self:
        """A saved model, all of which is checked, since it may come from anyone."""
        try:
            about = file.json("about")
            given: Any = {name: tuple(each) if type(each) is list else each for name, each in about["settings"].items()}
            speech = PosTagger(**about["speech"]) if about["speech"] else None
            machines = PairwiseSVMs(**file.group("machines."))
            return cls(CollierTakeuchi(**given), list(map(str, about["classes"])), machines, speech)
        except MissingExtraError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, ProtdexError) as error:
            raise DamagedError(file.path) from error
