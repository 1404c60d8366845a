"""The shipped dictionary: the nomenclature and the mined names, after the corpus has voted on both."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from protdex.indexer.text.strict_keys import strict_keys
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.gene import Gene
from protdex.lookup.spelling.keys import lettered, spelled_out
from protdex.lookup.spelling.word_lists import is_ordinary
from protdex.training.mining.name_filters import faults
from protdex.training.mining.run import Verdict, dictionary_of
from protdex.training.mining.votes import Key

_KEPT = 0.5  # the share of its articles in which a known name must be a protein to stay in the dictionary
_FEWEST_ARTICLES = 2  # to overrule the nomenclature
# The strict rule sees no context, so of the English words that name a gene, only those that name nothing else can stay.
_PROTEIN_NOUN = re.compile(r"(?i).*(?:in|ase|gen|gon|eron|one|some)s?")
_BACTERIAL = re.compile(r"[A-Za-z][a-z]{2}[A-Z]\d?")  # phoP is the gene, and PhoP its protein
_SPELLED_GREEK = re.compile("(?i)alpha|beta|gamma|kappa|delta|epsilon|zeta|theta")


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
    kept, seen_as = dict[Key, str](), dict(zip(names, seen, strict=True))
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
        is_plain_word = is_english and name.lower() == seen_as[name] and not _PROTEIN_NOUN.fullmatch(name)
        if upheld and not is_plain_word:
            kept.setdefault(key, name)
    return list(kept.values())
