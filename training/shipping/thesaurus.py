"""The shipped dictionary and thesaurus: the nomenclature and the mined names, after the corpus has voted on both."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.strict_keys import strict_keys
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.dictionary_files import Gene
from protdex.lookup.genes.linking import Linker
from protdex.lookup.genes.species import VERTEBRATES, species_of, species_words
from protdex.lookup.genes.thesaurus import FAMILY, Thesaurus, checksums
from protdex.lookup.mentions.table import count_by_article
from protdex.lookup.spelling.abbreviations import defined_in
from protdex.lookup.spelling.keys import lettered, name_key, skeleton_of, spelled_out
from protdex.lookup.spelling.word_lists import is_ordinary
from protdex.training.gold.formats import Document
from protdex.training.mining.name_filters import faults
from protdex.training.mining.run import Verdict, dictionary_of
from protdex.training.mining.votes import Key

# The share of its articles in which a spelling must be a protein: for a known name to stay in the dictionary, for a
# form to need no support in a search, and to need none even when it is short or English.
_KEPT, _DOUBTLESS, _TRUSTED = 0.5, 0.7, 0.85
_ALWAYS = 0.93
_FEWEST_ARTICLES = 2  # to overrule the nomenclature, or to make a synonym of a definition
_WELL_KNOWN = 100  # articles, as Notch has
_FEWEST_AGAINST_SYMBOL = 5  # to cast doubt on an approved symbol, written as approved
# The share of its definitions that give a name another meaning: for it to need support, and to need proof.
_DOUBTFUL, _CONTESTED = 0.2, 0.6
_BACTERIAL = re.compile(r"[A-Za-z][a-z]{2}[A-Z]\d?")  # phoP is the gene, and PhoP its protein
_SPELLED_GREEK = re.compile("(?i)alpha|beta|gamma|kappa|delta|epsilon|zeta|theta")

Defined = Counter[tuple[str, str]]  # articles, by short form and long form


def definitions(articles: Iterable[Article]) -> list[tuple[str, str]]:
    """The job of listing each article's short and long forms."""
    return [(short, long) for batch in batches(articles) for _, short, long in sorted(set(defined_in(batch)))]


def respellings(name: str) -> Iterator[str]:
    """The other ways that the strict rule needs to be told: Greek letters and their names, case, and a dash."""
    for greek in dict.fromkeys(
        [name, spelled_out(name), *([lettered(name)] if _SPELLED_GREEK.search(name) and " " not in name else [])]
    ):
        yield greek
        if _BACTERIAL.fullmatch(greek):
            yield greek[0].swapcase() + greek[1:]
        elif re.fullmatch(r"[A-Za-z]{2,}-?\d+[A-Za-z]?\d*", greek):
            yield from (greek.upper(), greek.capitalize(), greek.replace("-", ""))
        elif re.search(r" [a-z]{4,}$|^[a-z]{3,}(in|ase)$", greek) and greek[-1] != "s":
            yield greek + "s"
        if re.match(r"[a-z]{3,5} ", greek):
            yield greek[0].upper() + greek[1:]


def spellings_to_vote_on(genes: Sequence[Gene]) -> list[str]:
    """The spellings, besides the tagger's, that the corpus is to vote on."""
    names = dict.fromkeys(chain((gene.symbol for gene in genes), *(gene.names for gene in genes)))
    cases = (each for name in names if " " not in name for each in (name.upper(), name.lower(), name.capitalize()))
    return list(dict.fromkeys(chain(names, cases)))


def dictionary_names(genes: Sequence[Gene], verdicts: Mapping[Key, Verdict]) -> list[str]:
    """Mined names, and then the nomenclature's. Where the corpus says little, the paper's filters decide."""
    mined = [row.name for row in dictionary_of(verdicts.values())]
    known = list(dict.fromkeys(chain(mined, (gene.symbol for gene in genes), *(gene.names for gene in genes))))
    names = list(dict.fromkeys(chain(known, *map(respellings, known))))
    seen = [
        name.lower() if len(name) >= CASELESS_FROM else name for name in names
    ]  # the rule takes IMPACT for "impact"
    kept: dict[Key, str] = {}
    for name, key, fault, is_english in zip(
        names, strict_keys(names), faults(seen), is_ordinary("english", seen), strict=True
    ):
        row = verdicts[key].evidence if key in verdicts else None
        if len(name) < 3 or not re.search(r"[^\W\d]", name):
            continue
        if row and row.articles >= _FEWEST_ARTICLES:
            upheld = row.share >= _KEPT and not ((fault or is_english) and verdicts[key].dropped)
        else:
            upheld = not (fault or is_english or (len(name) == 3 and name.isalpha() and not (row and row.share)))
        if upheld:
            kept.setdefault(key, name)
    return list(kept.values())


def _owner(thesaurus: Thesaurus, name: str) -> int | None:
    """The gene that a name belongs to beyond doubt."""
    named = thesaurus.named(name_key(name))
    own = [number for number, names in named.items() if thesaurus.gene(number).symbol in names] or list(named)
    return own[0] if len(own) == 1 else None


def learnt_synonyms(
    thesaurus: Thesaurus, defined: Defined, verdicts: Mapping[Key, Verdict]
) -> Iterator[tuple[int, str]]:
    """A new name for a gene, where articles define one of its names as that, and the tagger takes it for a protein."""
    pairs, totals, spelled = Defined(), Counter[str](), dict[str, str]()
    for names, count in defined.most_common():
        short, long = map(name_key, names)
        pairs[short, long] += count
        for key, name in zip((short, long), names, strict=True):
            totals[key] += count
            spelled.setdefault(key, name)
    strict = dict(zip(spelled, strict_keys(list(spelled.values())), strict=True))
    for (short, long), count in pairs.items():
        for known, new in ((short, long), (long, short)):
            verdict = verdicts.get(strict[new])
            usual = (
                count >= _FEWEST_ARTICLES and 2 * count > totals[new] and (known == long or 3 * count > totals[known])
            )
            if usual and verdict and verdict.evidence.share >= _KEPT and not thesaurus.named(new):
                gene = _owner(thesaurus, spelled[known])
                yield from [] if gene is None else [(gene, spelled[new])]


class Usage(NamedTuple):
    """How articles use the names of genes."""

    uses: Counter[tuple[str, int]]  # articles that are known to mean a gene by a name, by `name_key` and gene
    doubtful: set[str]
    contested: set[str]


def usage(
    thesaurus: Thesaurus, defined: Defined, documents: Iterable[Document], verdicts: Mapping[Key, Verdict]
) -> Usage:
    """How names are used, from the corpus's definitions and from abstracts whose names have identifiers."""
    linker, used = Linker(thesaurus), Usage(Counter(), set(), set())
    totals, others = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for (short, long), count in defined.items():
        if named := thesaurus.named(name_key(short)):
            fit, gene = max((linker.fit(gene, long), gene) for gene in named)
            used.uses[name_key(short), gene] += count * (fit > 0.6)
            totals[short] += count
            if fit < 0 and short.isalpha() and len(short) <= 4:
                others[short][name_key(long)[:5]] += count
    for short, meanings in others.items():
        # "Fused in sarcoma" is in no table. A name that is always a protein, and defined one way, has one meaning.
        always = short in verdicts and verdicts[short].evidence.share >= _ALWAYS
        if meanings.total() >= _FEWEST_ARTICLES and not (always and 4 * max(meanings.values()) >= 3 * meanings.total()):
            share = meanings.total() / (totals[short] + 1)
            used.doubtful.update([short] * (share >= _DOUBTFUL))
            used.contested.update([short] * (share >= _CONTESTED))
    for document in documents:
        spans = (span for span in document.spans if span.label == "Gene" and span.identifier.isdigit())
        pairs = {(name_key(document.text[span.start : span.end]), span.identifier) for span in spans}
        used.uses.update((key, gene) for key, number in pairs for gene in thesaurus.identified(f"NCBIGene:{number}"))
    return used


def without_foreign_aliases(genes: Sequence[Gene], used: Usage, rows: Iterable[tuple[str, bool]]) -> Iterator[Gene]:
    """Drop a short alias that is mostly in articles on other kinds of life, and is never defined as its gene.

    DCP1 is an old symbol of ACE, but in articles it is yeast's decapping enzyme. `rows` has each article's names,
    with whether the article is about no vertebrate.
    """
    counts = defaultdict[str, Counter[bool]](Counter)
    for (name, foreign), count in Counter(rows).items():
        counts[name_key(name)][foreign] += count
    foreign_keys = {
        key
        for key, its in counts.items()
        if len(key) <= CASELESS_FROM and its[True] >= max(its[False], _FEWEST_ARTICLES)
    }
    for number, gene in enumerate(genes):
        dropped = (
            set() if gene.identifiers[0].startswith(FAMILY) else foreign_keys.intersection(map(name_key, gene.names))
        )
        dropped = {key for key in dropped if key != name_key(gene.symbol) and used.uses[key, number] < _FEWEST_ARTICLES}
        yield gene._replace(names=[name for name in gene.names if name_key(name) not in dropped])


def names_by_kind_of_life(dictionary: Dictionary, snapshot: Snapshot) -> Iterator[tuple[str, bool]]:
    """Each article's names, with whether it is about no vertebrate, for `without_foreign_aliases`."""
    for segment in snapshot.segments:
        species, found = (
            species_of(species_words().segment_matches(segment), segment.article_starts),
            dictionary.segment_matches(segment),
        )
        counts = count_by_article(found.positions, found.names, segment.article_starts, len(dictionary))
        foreign = (species > 0) & (species & VERTEBRATES == 0)
        yield from zip(
            map(dictionary.names.__getitem__, counts.codes.tolist()), foreign[counts.articles].tolist(), strict=True
        )


def build_thesaurus(
    genes: Sequence[Gene],
    members: Sequence[Sequence[int]],
    verdicts: Mapping[Key, Verdict],
    used: Usage,
    english: set[str],
) -> Thesaurus:
    """The thesaurus of some genes, with what the votes and the usage show of their names."""
    plain, rows = (
        Thesaurus.build(genes),
        {key: each.evidence for key, each in verdicts.items() if each.evidence.articles},
    )
    popularity = np.zeros(len(genes), np.uint16)
    for row in rows.values():
        if row.share >= _KEPT and row.name not in used.contested and (gene := _owner(plain, row.name)) is not None:
            popularity[gene] += min(row.by_tagger, 5000)
    trusted = {
        skeleton_of(key) for key, row in rows.items() if row.share >= _TRUSTED and row.articles > _FEWEST_ARTICLES
    }
    # The tagger is too ready to take a capitalised word for a symbol, as in "ELISA KIT", for its vote to settle those.
    capitalised_words = {key for key in trusted if not key.islower() and key.lower() in english}
    capitalised_words -= {
        key for key in capitalised_words if key.istitle() and key in rows and rows[key].articles >= _WELL_KNOWN
    }
    trusted -= used.doubtful | capitalised_words
    outvoted = {key for key, row in rows.items() if row.share < _DOUBTLESS and row.articles >= _FEWEST_ARTICLES}
    seldom = {
        gene.symbol for gene in genes if gene.symbol in rows and rows[gene.symbol].articles < _FEWEST_AGAINST_SYMBOL
    }
    doubtful = (set(map(skeleton_of, outvoted)) - trusted | used.doubtful | capitalised_words) - seldom
    sets = {"trusted": trusted, "doubtful": doubtful, "contested": used.contested - seldom, "english": english}
    return Thesaurus.build(
        genes, members, used.uses, popularity=popularity, **{name: checksums(each) for name, each in sets.items()}
    )
