"""The shipped dictionary: the tables' names and the mined ones, after the corpus has voted on every spelling.

The strict rule sees no context. So the more other things a spelling could be, the more articles must vouch for it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from protdex.indexer.text.strict_keys import strict_keys
from protdex.lookup.genes.organisms import BY_TAXON, is_mammal
from protdex.lookup.genes.table import GeneEntry, Product, Source
from protdex.lookup.spelling.keys import lettered, name_key, spelled_out
from protdex.lookup.spelling.word_lists import WordList, listed
from protdex.lookup.stored.index_mentions import IndexMentions
from protdex.training.mining.name_filters import is_malformed
from protdex.training.mining.votes import Key, Votes, articles_against
from protdex.training.shipping.gene_table import HUMAN, YEAST
from protdex.training.shipping.nomenclature import read_lines, read_rows

_BACTERIAL = re.compile(r"[A-Za-z][a-z]{2}[A-Z]\d?")  # phoP is the gene, and PhoP its protein
_MICROBIAL = re.compile(r"[A-Za-z][a-z]{2}[A-Z\d][A-Za-z\d]{0,2}")  # also cry1Ab and vapC45
_NUMBERED = re.compile(r"([A-Za-z]{2,})-?(\d+(?![ps]$)[A-Za-z]?\d*)")  # but not Cdc42p or Cas9s
_NUMBERED_PHRASE = re.compile(r"((?:[a-z-]+ ){,2}[a-z]+) (\d+)")
_GREEK = "[α-ω]|alpha|beta|gamma|kappa|delta|epsilon|zeta|theta"
_NO_WORD = re.compile(rf"(?=.{{4}})(?:.*[a-z][A-Z]|.{{2,}}(?:{_GREEK})|[α-ω])")  # letters as in PhoP and IκBα
_PROTEIN_NOUN = re.compile(r"(?i)\S{3,}(?:in|ase|gen|gon|eron|one|some)s?")
_KIND_OF_PROTEIN = re.compile(
    r"(?i)(?:\w{3}(?<!a)in|\w\w(?<!dise)ase)s?\b|receptor|factor|activator|channel|porter|antigen|hormone|ligand|enzyme"
)
_SUBSTANCE = re.compile(r".*(?:(?<!prote)in|gen|one)")  # actin and collagen are families, not classes of function
_DESCRIPTION = re.compile(r"(?:\S+ ){3}|.*(?:[,(/:_]|-like$| homolog$| protein$|Rik$)")  # or a clone
_FRAGMENT = re.compile(r".*\w-[a-z]+(?:ed|ing)")  # voltage-gated
_DISEASE = re.compile(r"syndrome|disease|deficiency|diabetes|[a-z]{3}(?:oma|emia|osis|pathy|trophy|plasia|[uy]ria)\b")
_LABEL = re.compile(r"(?!CD)(?:[A-Za-z]{1,2}[\d\W]*)|\d.{,5}|[A-Za-z]\d+[A-Za-z]?|(?:\w )+\w")  # S16, 28a5
_NUMBER = "0123456789-. "
_ORGANISM_PREFIX = re.compile(r"(?:r?h|[mrdxz]|[A-Z][a-z])(?=[A-Z])")  # hEGF, AtPIN1
_CLASS_OF_WORD, _CLASS_OF_PHRASE = 9, 25  # different words that the tables put before the name of a class
_WELL_KNOWN = 30  # PubMed articles on a human gene, from which its rarer spellings are worth their room


class Backing(IntEnum):
    """What speaks for a spelling before any article has voted."""

    UNKNOWN = 0
    WELL_FORMED = 1  # no table has it, but it is made as names are
    LISTED = 2  # or a respelling of a listed name
    APPROVED = 3  # a mammal's symbol


class Bar(NamedTuple):
    """What a spelling needs: so many articles for it, and such a share of those that have it."""

    articles: int
    share: float


_OPEN, _ATTESTED, _LOW, _HIGH = Bar(0, 0.3), Bar(1, 0.6), Bar(2, 0.6), Bar(4, 0.7)
_HIGHER, _HIGHEST = Bar(10, 0.8), Bar(25, 0.85)


def respellings(name: str) -> Iterator[str]:
    """The other ways that the strict rule needs to be told: Greek letters and their names, case, and a dash."""
    for greek in dict.fromkeys(
        [name, spelled_out(name), lettered(name) if " " not in name and _NO_WORD.match(name) else name]
    ):
        yield greek
        if _BACTERIAL.fullmatch(greek):
            yield greek[0].swapcase() + greek[1:]
        elif _NUMBERED.fullmatch(greek):
            yield from (greek.upper(), greek.capitalize(), greek.replace("-", ""))
        elif parts := re.fullmatch(rf"([\w-]*[A-Z\d])-?((?:{_GREEK})\d?)", greek):
            yield from map(parts.expand, (r"\1\2", r"\1-\2"))
        elif re.match(r"[A-Za-z][a-z]{2,4} ", greek):
            yield greek[0].swapcase() + greek[1:]


def _names_in_prose(gene: GeneEntry) -> Iterator[str]:
    """Those of a gene's names that are worth their room even if no article of the corpus has them."""
    is_well_known = gene.taxon == HUMAN and gene.articles >= _WELL_KNOWN
    for name, source in gene.names.items():
        if (is_well_known and source == Source.FULL_NAME) or not (
            source == Source.SHORTENED or _DESCRIPTION.match(name)
        ):
            yield name
        if is_well_known and (parts := _NUMBERED.fullmatch(name) or _NUMBERED_PHRASE.fullmatch(name)):
            yield "-".join(parts.groups())
    if gene.taxon == YEAST and _NUMBERED.fullmatch(gene.symbol):
        yield f"{gene.symbol.capitalize()}p"


def microbial_symbols(folder: Path) -> list[str]:
    """Those of every species in Swiss-Prot, which has many more bacteria than the gene table."""
    rows = read_rows(folder / "organisms" / "swissprot_all_genes.tsv.gz")
    names = (name for row in rows for name in (row["gene"], *re.split("[ ,|]", row["synonyms"])))
    return list(dict.fromkeys(filter(_MICROBIAL.fullmatch, names)))


def proper_nouns(folder: Path) -> set[Key]:
    """The names of people and places, and the abbreviations, that a spelling checker knows."""
    return set(strict_keys([word for word in read_lines(folder / "english_words.txt") if word[:1].isupper()]))


def listed_keys(genes: Sequence[GeneEntry], symbols: Sequence[str]) -> set[str]:
    """The `name_key` of every name in the tables."""
    return {name_key(name) for gene in genes for name in gene.names} | set(map(name_key, symbols))


def class_names(genes: Sequence[GeneEntry]) -> set[str]:
    """The endings that the names of many unlike genes share, such as "ligase" and "growth factor", in lower case."""
    before = defaultdict[str, set[str]](set)
    for words in (name.lower().split() for gene in genes for name in gene.names):
        for cut in range(1, len(words)):
            before[" ".join(words[cut:])].add(words[cut - 1])
    return {
        ending + plural
        for ending, words in before.items()
        if len(words) >= (_CLASS_OF_PHRASE if " " in ending else _CLASS_OF_WORD)
        and re.search("[a-z]{5}$", ending)
        and not _SUBSTANCE.fullmatch(ending)
        for plural in ("", "s")
    }


def _backing_of_mined(name: str, known: set[str]) -> Backing:
    if name_key(name) in known or (name.endswith("s") and name_key(name[:-1]) in known):
        return Backing.LISTED
    prefix = _ORGANISM_PREFIX.match(name)
    is_ortholog = prefix and len(name) > prefix.end() + 2 and name_key(name[prefix.end() :]) in known
    head = re.sub(r"[ -](?:\d+|[A-Z]\d?|[IVX]+)$", "", name).rpartition(" ")[2]
    is_phrase = head.isalpha() and head.islower() and _KIND_OF_PROTEIN.search(head)
    return Backing.WELL_FORMED if is_ortholog or is_phrase or _BACTERIAL.fullmatch(name) else Backing.UNKNOWN


def backings(genes: Sequence[GeneEntry], symbols: Sequence[str], mined: Sequence[str]) -> dict[str, Backing]:
    """Every spelling that is put forward, the mined ones first."""
    known, proteins = listed_keys(genes, symbols), [gene for gene in genes if gene.product != Product.RNA]
    spellings = {name: _backing_of_mined(name, known) for name in mined if not is_malformed(name)}
    names = [name for name, backing in spellings.items() if backing == Backing.LISTED]
    names += [*(name for gene in proteins for name in _names_in_prose(gene)), *symbols]
    approved = [gene.symbol for gene in proteins if gene.taxon and is_mammal(BY_TAXON[gene.taxon])]
    spellings |= {each: Backing.LISTED for name in dict.fromkeys(names) for each in respellings(name)}
    return spellings | dict.fromkeys(spellings.keys() & approved, Backing.APPROVED)


def _is_in(word_list: WordList, word: str) -> bool:
    return bool(listed(word_list, [word.lower()])[0])


def _bar_of_letters(word: str, backing: Backing) -> Bar | None:
    """Letters alone may be an everyday word in another case, an abbreviation of anything, or somebody's name."""
    is_protein_noun = _PROTEIN_NOUN.fullmatch(word)
    if _is_in("english", word):
        return _LOW if is_protein_noun else None if word.islower() else _HIGHER if word.isupper() else _HIGHEST
    if word.islower() and len(word) < 5:
        return _HIGHEST
    if len(word) == 3:
        return _LOW if backing == Backing.APPROVED else _HIGH
    if backing < Backing.LISTED:
        return _LOW if backing == Backing.WELL_FORMED else _HIGHER
    is_symbol = backing == Backing.APPROVED and not _is_in("webster", word)
    return _OPEN if is_symbol or (is_protein_noun and len(word) > 6) else _ATTESTED if word.isupper() else _LOW


def _could_be_prose(name: str) -> bool:
    """Whether a name is plain words, perhaps numbered, that do not say what it is: `test2`, `fork head`."""
    stem = name.rstrip(_NUMBER)
    words = re.split("[ -]", stem)
    is_plain = stem[1:].islower() or (stem.isupper() and " " in stem)
    if not is_plain or (len(words) > 1 and _KIND_OF_PROTEIN.search(stem)):
        return False
    return all(_is_in("english", each) for each in words) or (" " in name and name.replace(" ", "").isalpha())


def bar_of(name: str, key: Key, backing: Backing) -> Bar | None:
    """What a spelling needs, by what else it could be. None is for one that is never safe."""
    is_disease = _DISEASE.search(key) and not _KIND_OF_PROTEIN.search(key)
    if len(key) < 3 or not key.strip(_NUMBER) or is_disease or _FRAGMENT.fullmatch(key) or _is_in("species", key):
        return None
    if key.isalpha() and not _NO_WORD.match(key):
        return _bar_of_letters(key, backing)
    if backing < Backing.LISTED:
        return _HIGHER if backing == Backing.UNKNOWN else _LOW if " " in key else _ATTESTED
    return _LOW if backing == Backing.LISTED and (_LABEL.fullmatch(key) or _could_be_prose(name)) else _OPEN


def dictionary_names(
    genes: Sequence[GeneEntry], folder: Path, votes: Mapping[Key, Votes], mentions: IndexMentions
) -> list[str]:
    """The spellings that clear their bars. Of those that the strict rule takes as one, the corpus's stands."""
    spellings = backings(genes, microbial_symbols(folder), [each.name for each in votes.values()])
    classes = class_names(genes)
    names, best = dict[Key, str](), defaultdict[Key, Backing](lambda: Backing.UNKNOWN)
    for (name, backing), key in zip(spellings.items(), strict_keys(list(spellings)), strict=True):
        if key.lower() not in classes:
            names.setdefault(key, name)
            best[key] = max(best[key], backing)
    bars = {key: bar for key, backing in best.items() if (bar := bar_of(names[key], key, backing))}
    bars |= dict.fromkeys(bars.keys() & proper_nouns(folder), _HIGHEST)
    votes_for = {key: votes[key].by_tagger if key in votes else 0 for key in bars}
    keys = [key for key, bar in bars.items() if votes_for[key] >= bar.articles]
    # Having been put forward counts as one vote, so that a name which the corpus lacks has a share.
    return sorted(
        names[key]
        for key, against in zip(keys, articles_against(keys, mentions).tolist(), strict=True)
        if (votes_for[key] + 1) / (votes_for[key] + 1 + against) >= bars[key].share
    )
