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
    "articles": "Names look_up read tag",
    "index": "Index",
    "indexer.article": "Article",
    "indexer.batch": "Sentence split_sentences",
    "indexer.codec": "StrictPhrase",
    "indexer.errors": "Problem ProtdexError",
    "indexer.output": "whole_file",
    "indexer.pool": "Workers",
    "indexer.snapshot": "Info",
    "indexer.updates": "Added",
    "indexer.uploads": "read_upload",
    "lookup.annotations": "write_annotated write_brat",
    "lookup.dictionary": "Dictionary",
    "lookup.dictionary_files": "Gene read_names",
    "lookup.export": "write",
    "lookup.models": "load_tagger",
    "lookup.recognisers": "Annotated Mention NameCount",
    "lookup.tagging": "Tagger",
    "training.tagger": "train_tagger",
    "lookup.paper_tagger": "CollierTakeuchi",
    "lookup.rows": "Rows",
    "lookup.scan": "Reading",
    "lookup.associations": "Related related suggestions",
    "lookup.hits": "Hit",
    "lookup.search": "FormCount Search SearchOptions SentenceHit marked_parts",
    "lookup.tables": "Association Summary tabulate",
    "lookup.contexts": "ContextModel",
    "learning": "explain mine train_contexts training_lists",
    "indexer.fetch": "Fetched fetch read_ids",
    "training.context_svms": "Estimate ListedTerm",
    "training.miner": "Explanation Miner",
    "training.parameters": "ShiCampagne",
    "training.report": "Step",
    "training.alignment": "predict",
    "training.brill": "read_tagged train_brill",
    "training.findings": "write_study",
    "training.gold": "Document Span read_gold",
    "training.judging": "RelativeScore ToJudge judging_sheet score_judged",
    "training.paper_tagger": "train_paper_tagger",
    "training.plots": "check_plot plot_curve plot_precision",
    "training.predictions": "dictionary_spans score_file write_texts",
    "training.quality": "Overlap SampledTerm Share gold_precision judged_precision sample_catalog swissprot_overlap",
    "training.scoring": "Score only_classes score_spans",
    "training.study": "run_study",
    "training.validation": "CurvePoint cross_validate learning_curve",
    "web.app": "web_app",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from protdex.articles import Names as Names
    from protdex.articles import look_up as look_up
    from protdex.articles import read as read
    from protdex.articles import tag as tag
    from protdex.index import Index as Index
    from protdex.indexer.article import Article as Article
    from protdex.indexer.batch import Sentence as Sentence
    from protdex.indexer.batch import split_sentences as split_sentences
    from protdex.indexer.codec import StrictPhrase as StrictPhrase
    from protdex.indexer.errors import Problem as Problem
    from protdex.indexer.errors import ProtdexError as ProtdexError
    from protdex.indexer.fetch import Fetched as Fetched
    from protdex.indexer.fetch import fetch as fetch
    from protdex.indexer.fetch import read_ids as read_ids
    from protdex.indexer.output import whole_file as whole_file
    from protdex.indexer.pool import Workers as Workers
    from protdex.indexer.snapshot import Info as Info
    from protdex.indexer.updates import Added as Added
    from protdex.indexer.uploads import read_upload as read_upload
    from protdex.learning import explain as explain
    from protdex.learning import mine as mine
    from protdex.learning import train_contexts as train_contexts
    from protdex.learning import training_lists as training_lists
    from protdex.lookup.annotations import write_annotated as write_annotated
    from protdex.lookup.annotations import write_brat as write_brat
    from protdex.lookup.associations import Related as Related
    from protdex.lookup.associations import related as related
    from protdex.lookup.associations import suggestions as suggestions
    from protdex.lookup.contexts import ContextModel as ContextModel
    from protdex.lookup.dictionary import Dictionary as Dictionary
    from protdex.lookup.dictionary_files import Gene as Gene
    from protdex.lookup.dictionary_files import read_names as read_names
    from protdex.lookup.export import write as write
    from protdex.lookup.hits import Hit as Hit
    from protdex.lookup.models import load_tagger as load_tagger
    from protdex.lookup.paper_tagger import CollierTakeuchi as CollierTakeuchi
    from protdex.lookup.recognisers import Annotated as Annotated
    from protdex.lookup.recognisers import Mention as Mention
    from protdex.lookup.recognisers import NameCount as NameCount
    from protdex.lookup.rows import Rows as Rows
    from protdex.lookup.scan import Reading as Reading
    from protdex.lookup.search import FormCount as FormCount
    from protdex.lookup.search import Search as Search
    from protdex.lookup.search import SearchOptions as SearchOptions
    from protdex.lookup.search import SentenceHit as SentenceHit
    from protdex.lookup.search import marked_parts as marked_parts
    from protdex.lookup.tables import Association as Association
    from protdex.lookup.tables import Summary as Summary
    from protdex.lookup.tables import tabulate as tabulate
    from protdex.lookup.tagging import Tagger as Tagger
    from protdex.training.alignment import predict as predict
    from protdex.training.brill import read_tagged as read_tagged
    from protdex.training.brill import train_brill as train_brill
    from protdex.training.context_svms import Estimate as Estimate
    from protdex.training.context_svms import ListedTerm as ListedTerm
    from protdex.training.findings import write_study as write_study
    from protdex.training.gold import Document as Document
    from protdex.training.gold import Span as Span
    from protdex.training.gold import read_gold as read_gold
    from protdex.training.judging import RelativeScore as RelativeScore
    from protdex.training.judging import ToJudge as ToJudge
    from protdex.training.judging import judging_sheet as judging_sheet
    from protdex.training.judging import score_judged as score_judged
    from protdex.training.miner import Explanation as Explanation
    from protdex.training.miner import Miner as Miner
    from protdex.training.paper_tagger import train_paper_tagger as train_paper_tagger
    from protdex.training.parameters import ShiCampagne as ShiCampagne
    from protdex.training.plots import check_plot as check_plot
    from protdex.training.plots import plot_curve as plot_curve
    from protdex.training.plots import plot_precision as plot_precision
    from protdex.training.predictions import dictionary_spans as dictionary_spans
    from protdex.training.predictions import score_file as score_file
    from protdex.training.predictions import write_texts as write_texts
    from protdex.training.quality import Overlap as Overlap
    from protdex.training.quality import SampledTerm as SampledTerm
    from protdex.training.quality import Share as Share
    from protdex.training.quality import gold_precision as gold_precision
    from protdex.training.quality import judged_precision as judged_precision
    from protdex.training.quality import sample_catalog as sample_catalog
    from protdex.training.quality import swissprot_overlap as swissprot_overlap
    from protdex.training.report import Step as Step
    from protdex.training.scoring import Score as Score
    from protdex.training.scoring import only_classes as only_classes
    from protdex.training.scoring import score_spans as score_spans
    from protdex.training.study import run_study as run_study
    from protdex.training.tagger import train_tagger as train_tagger
    from protdex.training.validation import CurvePoint as CurvePoint
    from protdex.training.validation import cross_validate as cross_validate
    from protdex.training.validation import learning_curve as learning_curve
    from protdex.web.app import web_app as web_app
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'protdex' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"protdex.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(_HOMES)
