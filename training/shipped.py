"""Building every file that comes with protdex, from the nomenclature, the gold data and an index of the corpus."""

import re
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from protdex.indexer.arrays import save_compressed
from protdex.indexer.article import Article
from protdex.indexer.batch import batches
from protdex.indexer.errors import ProtdexError
from protdex.indexer.pool import Workers
from protdex.indexer.snapshot import Snapshot, open_latest
from protdex.indexer.updates import add
from protdex.indexer.words import CASELESS_FROM, word_key
from protdex.lookup import shipped
from protdex.lookup.abbreviations import defined_in
from protdex.lookup.background import BACKGROUND_KIND
from protdex.lookup.contexts import ContextModel
from protdex.lookup.dictionary import Dictionary
from protdex.lookup.dictionary_files import Gene
from protdex.lookup.lexicon import LEXICON_KIND, hashes, is_ordinary
from protdex.lookup.scan import scan_index
from protdex.lookup.spelling import skeleton
from protdex.lookup.thesaurus import Thesaurus, checksums, name_key
from protdex.training import nomenclature
from protdex.training.context_svms import train_contexts
from protdex.training.corpora import protein_corpora
from protdex.training.examples import Corpus
from protdex.training.filters import faults
from protdex.training.gold import read_gold
from protdex.training.miner import Miner
from protdex.training.mining import Verdict, dictionary_of
from protdex.training.parameters import ShiCampagne
from protdex.training.rules import Patterns
from protdex.training.structured import Fitting
from protdex.training.tagger import train_on_corpora
from protdex.training.votes import Key, strict_keys
from protdex.training.word_classes import build_background, mean_context_scores, name_kinds, read_corpus

# The share of its articles in which a name of the nomenclature must be a protein: to stay in the dictionary, and to
# count in a search without the tagger's word.
_KEPT, _TRUSTED = 0.6, 0.85
_FEWEST_ARTICLES = 2  # to overrule the nomenclature, or to make a synonym of a definition


def _definitions(articles: Iterable[Article]) -> list[tuple[str, str]]:
    return [(short, long) for batch in batches(articles) for _, short, long in set(defined_in(batch))]


def _cases(name: str) -> set[str]:
    return {name, name.upper(), name.lower(), name.capitalize()} if " " not in name else {name}


@dataclass
class Shipping:
    """Each step reads what those before it wrote."""

    data: Path
    snapshot: Snapshot
    workers: Workers

    @property
    def _tables(self) -> Path:
        return self.data / "nomenclature"

    def steps(self) -> dict[str, Callable[[], None]]:
        """In order."""
        return {
            step.__name__.replace("_", "-"): step
            for step in (self.lexicon, self.contexts, self.background, self.protein, self.five_class, self.names)
        }

    def lexicon(self) -> None:
        """The word lists."""
        lists = nomenclature.read_word_lists(self._tables)
        save_compressed(
            shipped.LEXICON,
            *LEXICON_KIND,
            {name: np.diff(np.unique(hashes(each)), prepend=0) for name, each in lists.items()},
        )

    def contexts(self) -> None:
        """The context SVMs."""
        train_contexts(self.snapshot, Patterns(), ShiCampagne(), self.workers, validate=False)[0].save(shipped.CONTEXTS)

    def background(self) -> None:
        """What the taggers know of words."""
        corpus = read_corpus(self.snapshot.articles(np.flatnonzero(self.snapshot.shown)))
        means = mean_context_scores(self.snapshot, ContextModel.shipped(), self.workers)
        scores = np.array([means.get(word_key(word), 0) for word in corpus.words], np.float32)
        kinds = name_kinds(nomenclature.read_genes(self._tables), nomenclature.read_families(self._tables))
        background = build_background(corpus, kinds, scores, nomenclature.read_word_lists(self._tables)["english"])
        save_compressed(shipped.BACKGROUND, *BACKGROUND_KIND, background.arrays())

    def protein(self) -> None:
        """The default tagger."""
        train_on_corpora(protein_corpora(self.data), Fitting(), self.workers).save(
            shipped.MODELS["protein"], with_background=False
        )

    def five_class(self) -> None:
        """The tagger for JNLPBA's classes, without the abstracts that its test file has too."""
        folder = self.data / "gold" / "jnlpba"
        tested = {document.id for document in read_gold([folder / "test.iob2.gz"])}
        corpus = Corpus(
            [each for each in read_gold([folder / "train.iob2.gz"]) if each.id not in tested], full_text=False
        )
        train_on_corpora([corpus], Fitting(), self.workers).save(shipped.MODELS["five-class"], with_background=False)

    def names(self) -> None:
        """The dictionary and the thesaurus: the nomenclature and the mined names, after the corpus has voted."""
        genes = nomenclature.read_genes(self._tables) + nomenclature.read_families(self._tables)
        listed = list(dict.fromkeys(chain((gene.symbol for gene in genes), *(gene.names for gene in genes))))
        spellings = list(dict.fromkeys(chain(listed, *(sorted(_cases(name)) for name in listed))))
        mining = Miner().start(self.snapshot, self.workers)
        deque(mining.catalog(), 0)
        verdicts = mining.verdicts(reversed(list(zip(strict_keys(spellings), spellings, strict=True))))
        mined = [row.name for row in dictionary_of(verdicts.values())]
        Dictionary(dict.fromkeys([*mined, *_upheld(listed, verdicts)])).ship()
        self._thesaurus(genes, verdicts).save(shipped.THESAURUS)

    def _thesaurus(self, genes: list[Gene], verdicts: dict[Key, Verdict]) -> Thesaurus:
        plain, shares = (
            Thesaurus.build(genes),
            {key: each.evidence for key, each in verdicts.items() if each.evidence.articles},
        )
        defined = Counter(chain.from_iterable(scan_index(self.snapshot, _definitions, self.workers)))
        for number, name in _learnt_synonyms(plain, defined, verdicts):
            genes[number].names.append(name)
        popularity = np.zeros(len(genes), np.uint16)
        for row in shares.values():
            named = plain.named(name_key(row.name))
            own = [number for number, names in named.items() if genes[number].symbol in names] or list(named)
            if len(own) == 1 and row.share >= _KEPT:
                popularity[own] += min(row.by_tagger, 5000)
        trusted = {
            skeleton(key) for key, row in shares.items() if row.share >= _TRUSTED and row.articles > _FEWEST_ARTICLES
        }
        doubtful = {
            skeleton(key) for key, row in shares.items() if row.share < _KEPT + 0.1 and row.articles >= _FEWEST_ARTICLES
        }
        english = nomenclature.read_word_lists(self._tables)["english"]
        sets = {"trusted": checksums(trusted), "doubtful": checksums(doubtful - trusted), "english": checksums(english)}
        return Thesaurus.build(genes, nomenclature.read_members(self._tables, genes), popularity=popularity, **sets)


def rebuild(data: Path, only: Sequence[str], workers: Workers) -> Iterator[str]:
    """Run all steps or some, on a throwaway index of the corpus, and give the name of each that is done."""
    with tempfile.TemporaryDirectory() as folder:
        if problems := add(Path(folder), [data / "corpus"], "utf-8", workers).problems:
            raise ProtdexError(str(problems[0]))
        steps = Shipping(data, open_latest(Path(folder)).snapshot, workers).steps()
        if unknown := set(only).difference(steps):
            raise ProtdexError(f"There is no step {min(unknown)!r}. Use {', '.join(steps)}.")
        for name, step in steps.items():
            if name in only or not only:
                step()
                yield name


def _upheld(names: list[str], verdicts: dict[Key, Verdict]) -> Iterator[str]:
    """Where the corpus has too little to say of a name, the paper's filters decide."""
    # From six letters up the strict rule cannot tell IMPACT from "impact".
    seen = [name.lower() if len(name) >= CASELESS_FROM else name for name in names]
    for name, key, fault, is_english in zip(
        names, strict_keys(names), faults(seen), is_ordinary("english", seen), strict=True
    ):
        row = verdicts[key].evidence
        if len(name) < 3 or not re.search(r"[^\W\d]", name):
            continue
        if (
            row.share >= _KEPT
            if row.articles >= _FEWEST_ARTICLES
            else not (fault or is_english or (len(name) == 3 and name.isalpha() and row.share < 1))
        ):
            yield name


def _learnt_synonyms(
    thesaurus: Thesaurus, defined: Counter[tuple[str, str]], verdicts: dict[Key, Verdict]
) -> Iterator[tuple[int, str]]:
    """A new name for a gene, where articles define one of its names as that, and the tagger takes it for a protein."""
    pairs, totals, spelled = Counter[tuple[str, str]](), Counter[str](), dict[str, str]()
    for (short, long), count in defined.most_common():
        keys = name_key(short), name_key(long)
        pairs[keys] += count
        totals.update(dict.fromkeys(keys, count))
        for key, name in zip(keys, (short, long), strict=True):
            spelled.setdefault(key, name)
    strict = dict(zip(spelled, strict_keys(list(spelled.values())), strict=True))
    for (short, long), count in pairs.items():
        for known, new in ((short, long), (long, short)):
            verdict, named = verdicts.get(strict[new]), thesaurus.named(known)
            own = [number for number, names in named.items() if thesaurus.gene(number).symbol in names] or list(named)
            usual = (
                count >= _FEWEST_ARTICLES and 2 * count > totals[new] and (known == long or 3 * count > totals[known])
            )
            if usual and len(own) == 1 and verdict and not verdict.dropped and not thesaurus.named(new):
                yield own[0], spelled[new]
