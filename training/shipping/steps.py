"""Building every file that comes with protdex, from the nomenclature, the gold data and an index of the corpus."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.pool import Workers
from protdex.indexer.segments.array_file import ArrayFile, save_compressed
from protdex.indexer.store.snapshot import Snapshot, open_latest
from protdex.indexer.store.updates import add
from protdex.indexer.text.words import word_key
from protdex.lookup import shipped
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.genes.dictionary import DICTIONARY_KIND, Dictionary
from protdex.lookup.genes.table import TABLE_KIND, GeneTable
from protdex.lookup.linking.name_filter import name_filter
from protdex.lookup.spelling.word_lists import LEXICON_KIND, hashes
from protdex.lookup.tagger.background import BACKGROUND_KIND
from protdex.lookup.tagger.interface import MODEL_KIND
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.training.gold.formats import read_gold
from protdex.training.linking.corpus import LabelledCorpus
from protdex.training.linking.train import LinkingData, train_linking
from protdex.training.mining.context_model import ContextModel
from protdex.training.mining.context_svms import train_contexts
from protdex.training.mining.exclusions import Patterns
from protdex.training.mining.miner import Miner
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.shipping import nomenclature
from protdex.training.shipping.background import build_background, mean_context_scores, name_kinds, read_corpus
from protdex.training.shipping.corpora import document_folds, gene_corpora, protein_corpora
from protdex.training.shipping.dictionary import dictionary_names
from protdex.training.shipping.gene_table import read_gene_entries
from protdex.training.shipping.roles import train_roles
from protdex.training.tagger.examples import Corpus
from protdex.training.tagger.structured_svm import Fitting
from protdex.training.tagger.train import train_on_corpora, train_with_folds

_TIGHTEST = 19  # Zstandard's level for the large tables


@dataclass
class BuildSteps:
    """The steps that build the shipped files. Each reads what those before it wrote."""

    data: Path
    snapshot: Snapshot
    workers: Workers

    @property
    def _tables(self) -> Path:
        return self.data / "nomenclature"

    def steps(self) -> dict[str, Callable[[], None]]:
        """Each step by its name, in order."""
        return {
            step.__name__.replace("_", "-"): step
            for step in (
                self.lexicon,
                self.contexts,
                self.background,
                self.protein,
                self.five_class,
                self.genes,
                self.linking,
                self.roles,
                self.names,
            )
        }

    def lexicon(self) -> None:
        """Build the word lists."""
        lists = nomenclature.read_word_lists(self._tables)
        save_compressed(
            shipped.LEXICON,
            *LEXICON_KIND,
            {name: np.diff(np.unique(hashes(each)), prepend=0) for name, each in lists.items()},
        )

    def contexts(self) -> None:
        """Train the context SVMs."""
        train_contexts(self.snapshot, Patterns(), ShiCampagne(), self.workers, validate=False)[0].save(shipped.CONTEXTS)

    def background(self) -> None:
        """Build what the taggers know of words."""
        corpus = read_corpus(self.snapshot.articles(np.flatnonzero(self.snapshot.shown)))
        means = mean_context_scores(self.snapshot, ContextModel.shipped(), self.workers)
        scores = np.array([means.get(word_key(word), 0) for word in corpus.words], np.float32)
        kinds = name_kinds(nomenclature.read_genes(self._tables), nomenclature.read_families(self._tables))
        background = build_background(corpus, kinds, scores, nomenclature.read_word_lists(self._tables)["english"])
        save_compressed(shipped.BACKGROUND, *BACKGROUND_KIND, background.arrays())

    def protein(self) -> None:
        """Train the default tagger."""
        train_on_corpora(protein_corpora(self.data), Fitting(), self.workers).save(
            shipped.MODELS["protein"], with_background=False
        )

    def five_class(self) -> None:
        """Train the tagger for JNLPBA's classes, without the abstracts that its test file has too."""
        folder = self.data / "gold" / "jnlpba"
        tested = {document.id for document in read_gold([folder / "test.iob2.gz"])}
        corpus = Corpus(
            [each for each in read_gold([folder / "train.iob2.gz"]) if each.id not in tested], full_text=False
        )
        train_on_corpora([corpus], Fitting(), self.workers).save(shipped.MODELS["five-class"], with_background=False)

    def genes(self) -> None:
        """Build the gene table. The linking model knows genes by their numbers in it, and must be trained again."""
        table = GeneTable.build(read_gene_entries(self.data))
        save_compressed(shipped.GENES, *TABLE_KIND, table.arrays | {"name_filter": name_filter(table.names)}, _TIGHTEST)

    def linking(self) -> None:
        """Train the model that links names to genes. That needs taggers that have not seen the gold documents."""
        for_tagger, gold = protein_corpora(self.data), gene_corpora(self.data)
        _, *partial = train_with_folds(for_tagger, Fitting(), self.workers)
        whole = StructuredTagger.read(ArrayFile(shipped.MODELS["protein"], *MODEL_KIND))
        data = LinkingData(
            LabelledCorpus.of(self.snapshot, self.data / "corpus"),
            gold,
            self._tables / "human_gene_pairs.tsv.gz",
            [whole, *partial],
            document_folds(gold, for_tagger),
        )
        train_linking(data, self.workers).save(shipped.LINKER, _TIGHTEST)

    def roles(self) -> None:
        """Train the model of the part that each protein plays in an article."""
        curated = self.data / "corpus" / "labels" / "curated_genes.tsv.gz"
        train_roles(self.snapshot, curated, self.workers).save(shipped.ROLES)

    def names(self) -> None:
        """Build the dictionary, on which the corpus votes by the verdicts of all the models above."""
        mining = Miner().start(self.snapshot, Corrections(), self.workers)
        deque(mining.catalog(), 0)
        assert mining.mentions is not None
        names = Dictionary(dictionary_names(read_gene_entries(self.data), self._tables, mining.votes, mining.mentions))
        save_compressed(shipped.DICTIONARY, *DICTIONARY_KIND, names.arrays(), _TIGHTEST)


def rebuild(data: Path, only: Sequence[str], workers: Workers) -> Iterator[str]:
    """Run all steps or some, on a throwaway index of the corpus, and give the name of each that is done."""
    with tempfile.TemporaryDirectory() as folder:
        if problems := add(Path(folder), [data / "corpus"], "utf-8", workers).problems:
            raise ProtdexError(str(problems[0]))
        steps = BuildSteps(data, open_latest(Path(folder)).snapshot, workers).steps()
        if unknown := set(only).difference(steps):
            raise ProtdexError(f"There is no step {min(unknown)!r}. Use {', '.join(steps)}.")
        for name, step in steps.items():
            if name in only or not only or (name == "linking" and "genes" in only):
                step()
                yield name
