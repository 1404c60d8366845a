"""Index full-text articles, ask which mention a protein, and look up protein names in new ones.

Everything public is an attribute of this module. Each is imported on first use, so a job loads only what it needs.
"""

import importlib
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Python 3.12 and later warn of Whoosh's old escapes when they first compile it.
warnings.filterwarnings("ignore", module=".*whoosh")

# Python that starts in a clone finds this folder before any installed one, and on Windows a clone has no links.
if not Path(__file__).with_name("indexer").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

_MODULES = {
    "grounding": "ground",
    "index": "Index",
    "indexer.article": "Article",
    "indexer.atomic_files": "whole_file",
    "indexer.errors": "Problem ProtdexError",
    "indexer.inputs.fetch": "Fetched fetch",
    "indexer.inputs.uploads": "read_upload",
    "indexer.pool": "Workers",
    "indexer.scan": "Reading",
    "indexer.store.identity": "Hidden",
    "indexer.store.queries": "StrictPhrase",
    "indexer.store.snapshot": "Info",
    "indexer.store.updates": "Added",
    "indexer.text.batch": "Sentence split_sentences",
    "lookup.collier.tagger": "CollierTakeuchi",
    "lookup.corrections.files": "read_corrections",
    "lookup.corrections.table": "Correction Corrections",
    "lookup.genes.dictionary": "Dictionary",
    "lookup.genes.gene": "Gene",
    "lookup.genes.gene_lists": "GeneList read_genes read_names",
    "lookup.mentions.grounding": "Grounding",
    "lookup.mentions.results": "Annotated Mention NameCount",
    "lookup.models": "load_tagger",
    "lookup.annotated.brat": "write_brat",
    "lookup.output.delimited": "write",
    "lookup.annotated.formats": "write_annotated",
    "lookup.output.reading_list": "write_reading_list",
    "lookup.output.report_files": "write_report",
    "lookup.rows": "Rows",
    "lookup.search.excerpts": "SentenceHit marked_parts",
    "lookup.search.filters": "SearchOptions",
    "lookup.search.hits": "Hit",
    "lookup.search.organisms": "OrganismCount by_organism",
    "lookup.search.related": "Related related",
    "lookup.reports.report": "Report ReportRow",
    "lookup.search.search": "Alternative FormCount Search SetAside",
    "lookup.search.suggestions": "genes_in suggestions unknown_filters",
    "lookup.search.views": "Association Summary tabulate",
    "lookup.tables.article_lists": "read_ids",
    "lookup.tagger.interface": "Tagger",
    "mining": "explain mine train_contexts training_lists",
    "recognition": "Names look_up read tag tag_texts",
    "training.collier.brill": "read_tagged train_brill",
    "training.collier.study": "run_study",
    "training.collier.study_report": "write_study",
    "training.collier.train": "train_paper_tagger",
    "training.evaluation.catalog_quality": (
        "Overlap SampledTerm Share gold_precision judged_precision sample_catalog swissprot_overlap"
    ),
    "training.evaluation.gene_scores": "score_genes",
    "training.evaluation.judging": "RelativeScore ToJudge judging_sheet score_judged",
    "training.evaluation.plots": "check_plot plot_curve plot_precision",
    "training.evaluation.predictions": "dictionary_spans score_file write_texts",
    "training.evaluation.scoring": "Score only_classes score_spans",
    "training.evaluation.validation": "CurvePoint cross_validate learning_curve",
    "training.gold.alignment": "predict",
    "training.gold.formats": "Document Span read_gold",
    "training.mining.context_model": "ContextModel",
    "training.mining.context_svms": "Estimate ListedTerm",
    "training.mining.miner": "Explanation Miner",
    "training.mining.parameters": "ShiCampagne",
    "training.mining.report": "Step",
    "training.tagger.train": "train_tagger",
    "web.app": "web_app",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from protdex.grounding import ground as ground
    from protdex.index import Index as Index
    from protdex.indexer.article import Article as Article
    from protdex.indexer.atomic_files import whole_file as whole_file
    from protdex.indexer.errors import Problem as Problem
    from protdex.indexer.errors import ProtdexError as ProtdexError
    from protdex.indexer.inputs.fetch import Fetched as Fetched
    from protdex.indexer.inputs.fetch import fetch as fetch
    from protdex.indexer.inputs.uploads import read_upload as read_upload
    from protdex.indexer.pool import Workers as Workers
    from protdex.indexer.scan import Reading as Reading
    from protdex.indexer.store.identity import Hidden as Hidden
    from protdex.indexer.store.queries import StrictPhrase as StrictPhrase
    from protdex.indexer.store.snapshot import Info as Info
    from protdex.indexer.store.updates import Added as Added
    from protdex.indexer.text.batch import Sentence as Sentence
    from protdex.indexer.text.batch import split_sentences as split_sentences
    from protdex.lookup.annotated.brat import write_brat as write_brat
    from protdex.lookup.annotated.formats import write_annotated as write_annotated
    from protdex.lookup.collier.tagger import CollierTakeuchi as CollierTakeuchi
    from protdex.lookup.corrections.files import read_corrections as read_corrections
    from protdex.lookup.corrections.table import Correction as Correction
    from protdex.lookup.corrections.table import Corrections as Corrections
    from protdex.lookup.genes.dictionary import Dictionary as Dictionary
    from protdex.lookup.genes.gene import Gene as Gene
    from protdex.lookup.genes.gene_lists import GeneList as GeneList
    from protdex.lookup.genes.gene_lists import read_genes as read_genes
    from protdex.lookup.genes.gene_lists import read_names as read_names
    from protdex.lookup.mentions.grounding import Grounding as Grounding
    from protdex.lookup.mentions.results import Annotated as Annotated
    from protdex.lookup.mentions.results import Mention as Mention
    from protdex.lookup.mentions.results import NameCount as NameCount
    from protdex.lookup.models import load_tagger as load_tagger
    from protdex.lookup.output.delimited import write as write
    from protdex.lookup.output.reading_list import write_reading_list as write_reading_list
    from protdex.lookup.output.report_files import write_report as write_report
    from protdex.lookup.reports.report import Report as Report
    from protdex.lookup.reports.report import ReportRow as ReportRow
    from protdex.lookup.rows import Rows as Rows
    from protdex.lookup.search.excerpts import SentenceHit as SentenceHit
    from protdex.lookup.search.excerpts import marked_parts as marked_parts
    from protdex.lookup.search.filters import SearchOptions as SearchOptions
    from protdex.lookup.search.hits import Hit as Hit
    from protdex.lookup.search.organisms import OrganismCount as OrganismCount
    from protdex.lookup.search.organisms import by_organism as by_organism
    from protdex.lookup.search.related import Related as Related
    from protdex.lookup.search.related import related as related
    from protdex.lookup.search.search import Alternative as Alternative
    from protdex.lookup.search.search import FormCount as FormCount
    from protdex.lookup.search.search import Search as Search
    from protdex.lookup.search.search import SetAside as SetAside
    from protdex.lookup.search.suggestions import genes_in as genes_in
    from protdex.lookup.search.suggestions import suggestions as suggestions
    from protdex.lookup.search.suggestions import unknown_filters as unknown_filters
    from protdex.lookup.search.views import Association as Association
    from protdex.lookup.search.views import Summary as Summary
    from protdex.lookup.search.views import tabulate as tabulate
    from protdex.lookup.tables.article_lists import read_ids as read_ids
    from protdex.lookup.tagger.interface import Tagger as Tagger
    from protdex.mining import explain as explain
    from protdex.mining import mine as mine
    from protdex.mining import train_contexts as train_contexts
    from protdex.mining import training_lists as training_lists
    from protdex.recognition import Names as Names
    from protdex.recognition import look_up as look_up
    from protdex.recognition import read as read
    from protdex.recognition import tag as tag
    from protdex.recognition import tag_texts as tag_texts
    from protdex.training.collier.brill import read_tagged as read_tagged
    from protdex.training.collier.brill import train_brill as train_brill
    from protdex.training.collier.study import run_study as run_study
    from protdex.training.collier.study_report import write_study as write_study
    from protdex.training.collier.train import train_paper_tagger as train_paper_tagger
    from protdex.training.evaluation.catalog_quality import Overlap as Overlap
    from protdex.training.evaluation.catalog_quality import SampledTerm as SampledTerm
    from protdex.training.evaluation.catalog_quality import Share as Share
    from protdex.training.evaluation.catalog_quality import gold_precision as gold_precision
    from protdex.training.evaluation.catalog_quality import judged_precision as judged_precision
    from protdex.training.evaluation.catalog_quality import sample_catalog as sample_catalog
    from protdex.training.evaluation.catalog_quality import swissprot_overlap as swissprot_overlap
    from protdex.training.evaluation.gene_scores import score_genes as score_genes
    from protdex.training.evaluation.judging import RelativeScore as RelativeScore
    from protdex.training.evaluation.judging import ToJudge as ToJudge
    from protdex.training.evaluation.judging import judging_sheet as judging_sheet
    from protdex.training.evaluation.judging import score_judged as score_judged
    from protdex.training.evaluation.plots import check_plot as check_plot
    from protdex.training.evaluation.plots import plot_curve as plot_curve
    from protdex.training.evaluation.plots import plot_precision as plot_precision
    from protdex.training.evaluation.predictions import dictionary_spans as dictionary_spans
    from protdex.training.evaluation.predictions import score_file as score_file
    from protdex.training.evaluation.predictions import write_texts as write_texts
    from protdex.training.evaluation.scoring import Score as Score
    from protdex.training.evaluation.scoring import only_classes as only_classes
    from protdex.training.evaluation.scoring import score_spans as score_spans
    from protdex.training.evaluation.validation import CurvePoint as CurvePoint
    from protdex.training.evaluation.validation import cross_validate as cross_validate
    from protdex.training.evaluation.validation import learning_curve as learning_curve
    from protdex.training.gold.alignment import predict as predict
    from protdex.training.gold.formats import Document as Document
    from protdex.training.gold.formats import Span as Span
    from protdex.training.gold.formats import read_gold as read_gold
    from protdex.training.mining.context_model import ContextModel as ContextModel
    from protdex.training.mining.context_svms import Estimate as Estimate
    from protdex.training.mining.context_svms import ListedTerm as ListedTerm
    from protdex.training.mining.miner import Explanation as Explanation
    from protdex.training.mining.miner import Miner as Miner
    from protdex.training.mining.parameters import ShiCampagne as ShiCampagne
    from protdex.training.mining.report import Step as Step
    from protdex.training.tagger.train import train_tagger as train_tagger
    from protdex.web.app import web_app as web_app
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'protdex' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"protdex.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(_HOMES)
