"""The organisms that protdex tells apart. They are the rows of data/organisms.tsv, and go by their number there."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from protdex.indexer.errors import ProtdexError
from protdex.lookup import shipped

NO_ORGANISM = 255  # that of a family, or of a user's gene whose taxon is not given or not in the file
_PLURAL_KINDS = {"bacteria": "bacterium", "viruses": "virus", "fungi": "fungus", "plants": "plant", "mammals": "mammal"}


class Organism(NamedTuple):
    """A species, with the words that point to it in a text."""

    taxon: str
    name: str
    kind: str  # mammal, vertebrate, invertebrate, fungus, plant, protist, bacterium, archaeon or virus
    common_names: list[str]
    hints: list[str]  # cell lines, strains and the like, which suggest it without naming it
    swissprot_names: list[str]  # how Swiss-Prot's names for it start, if not as `name` does
    strain_taxa: list[str]

    @property
    def short_name(self) -> str:
        """The name with its genus cut to a letter, as in `E. coli`."""
        genus, _, species = self.name.partition(" ")
        return self.name if self.kind == "virus" else f"{genus[0]}. {species}"


def _read() -> Iterator[Organism]:
    for line in shipped.ORGANISM_LIST.read_text("utf-8").splitlines()[1:]:
        taxon, name, kind, *lists = line.split("\t")
        common_names, hints, swissprot_names, strain_taxa = (cell.split("|") if cell else [] for cell in lists)
        yield Organism(taxon, name, kind, common_names, hints, swissprot_names, strain_taxa)


ORGANISMS = tuple(_read())
BY_TAXON = {taxon: number for number, each in enumerate(ORGANISMS) for taxon in (each.taxon, *each.strain_taxa)}
HUMAN, MOUSE = BY_TAXON["9606"], BY_TAXON["10090"]
# Those with whole tables of genes. Any other organism's genes are considered only where an article names it.
MODEL_ORGANISMS = tuple(
    BY_TAXON[taxon]
    for taxon in [
        "9606",
        "10090",
        "10116",
        "7955",
        "8355",
        "8364",
        "9031",
        "7227",
        "6239",
        "4932",
        "4896",
        "3702",
        "562",
        "1423",
    ]
)


def is_mammal(organism: int) -> bool:
    """Whether an organism's genes go by the symbols of their human orthologs."""
    return organism != NO_ORGANISM and ORGANISMS[organism].kind == "mammal"


def _plain(name: str) -> str:
    return " ".join(name.lower().replace(".", " ").replace("_", " ").split())


@cache
def _named(name: str) -> list[int]:
    wanted = _plain(name).removeprefix("ncbitaxon:").removeprefix("taxon:")
    found = [
        number
        for number, each in enumerate(ORGANISMS)
        if wanted in map(_plain, (each.taxon, each.name, each.short_name, *each.common_names, *each.strain_taxa))
    ]
    found = found or [number for number, each in enumerate(ORGANISMS) if each.kind == _PLURAL_KINDS.get(wanted, wanted)]
    if not found:
        raise ProtdexError(
            f"{name!r} is not a species that protdex tells apart. Give a name such as mouse, fly, Drosophila or "
            f'"E. coli", an NCBI taxon, or a kind such as plant. {shipped.ORGANISM_LIST} lists them all.'
        )
    return found


def organisms_named(names: Iterable[str | int] | str | int | None) -> list[int]:
    """The organisms that a user means by some names, taxa or kinds of life. `yeast` is two, and `bacteria` many."""
    listed = [names] if isinstance(names, str | int) else names or ()
    return list(dict.fromkeys(number for name in listed for number in _named(str(name))))


def taxon_name(taxon: str) -> str:
    """The scientific name of a taxon's number. Any other text stays as it is."""
    return ORGANISMS[BY_TAXON[taxon]].name if taxon in BY_TAXON else taxon
