"""Building the files that come with protdex."""

from pathlib import Path

import numpy as np
import zstandard

from protdex.indexer.arrays import save_compressed
from protdex.indexer.output import whole_file
from protdex.indexer.words import CASELESS_FROM
from protdex.lookup.dictionary import SHIPPED
from protdex.lookup.lexicon import LEXICON, LEXICON_KIND, hashes, is_ordinary
from protdex.training.filters import faults
from protdex.training.nomenclature import read_families, read_genes, read_word_lists


def build_lexicon(data: Path) -> None:
    """The word lists."""
    lists = read_word_lists(data / "nomenclature")
    save_compressed(
        LEXICON, *LEXICON_KIND, {name: np.diff(np.unique(hashes(each)), prepend=0) for name, each in lists.items()}
    )


def build_dictionary(data: Path) -> None:
    """The nomenclature's names, through the paper's filters."""
    genes = read_genes(data / "nomenclature") + read_families(data / "nomenclature")
    names = list(dict.fromkeys([*(gene.symbol for gene in genes), *(name for gene in genes for name in gene.names)]))
    # From six letters up the strict rule cannot tell IMPACT from "impact".
    seen = [name.lower() if len(name) >= CASELESS_FROM else name for name in names]
    dropped = zip(faults(seen), is_ordinary("english", seen), strict=True)
    kept = [name for name, why in zip(names, dropped, strict=True) if not any(why) and any(map(str.isalpha, name))]
    with whole_file(SHIPPED) as file:
        file.write(zstandard.compress("".join(f"{name}\n" for name in kept).encode(), level=19))
