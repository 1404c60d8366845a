"""Which genes of the shipped table are one gene in several organisms."""

import re
from collections.abc import Iterable, Sequence

from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.genes.organisms import BY_TAXON, HUMAN, MOUSE, ORGANISMS
from protdex.lookup.genes.table import GeneEntry

_HUMAN, _MOUSE = ORGANISMS[HUMAN].taxon, ORGANISMS[MOUSE].taxon
_VAGUE = {"protein", "homolog", "family", "subunit", "like", "domain", "containing", "member", "related", "associated"}


def _kind(entry: GeneEntry) -> str:
    return ORGANISMS[BY_TAXON[entry.taxon]].kind


def _keys(entry: GeneEntry) -> set[str]:
    return set(map(gene_key, entry.names))


def _words(entry: GeneEntry) -> set[str]:
    long_names = " ".join(name for name in entry.names if " " in name)
    return set(re.findall(r"\b[a-z]{4,}", long_names.lower())) - _VAGUE


def _without_copy_letter(entry: GeneEntry) -> list[str]:
    """Fish and frogs have two copies of many genes, told apart by a last letter: fgf8a, mef2ca, sox2.L."""
    symbol = entry.symbol.upper()
    if symbol[-1] in "AB" and re.search(rf"(?:[ \d]|\d[a-z]){entry.symbol[-1]}(?: \(.*)?$", entry.full_name):
        return [symbol[:-1]]
    return re.findall(r"(.*\w\w)(?:[-.][ABLS12]|(?<=\d)[AB])$", symbol)


class _Groups:
    """Each step joins only the genes that those before it left alone."""

    def __init__(self, entries: Sequence[GeneEntry]) -> None:
        self.entries, self.numbers = entries, {id(each): number for number, each in enumerate(entries)}
        self.humans = {each.symbol.upper(): each for each in entries if each.taxon == _HUMAN}

    def join(self, entry: GeneEntry, head: GeneEntry) -> None:
        entry.group = self.numbers[id(head)] if head.group < 0 else head.group

    def by_symbol(self) -> None:
        """Vertebrates' genes are named after the human ones, and bacteria share their symbols."""
        mice = {each.symbol: each for each in self.entries if each.taxon == _MOUSE}
        bacteria: dict[str, GeneEntry] = {}
        for entry in (each for each in self.entries if each.group < 0 and each.taxon != _HUMAN):
            kind = _kind(entry)
            if kind in ("mammal", "vertebrate"):
                symbols = entry.symbol.upper(), *(_without_copy_letter(entry) if kind != "mammal" else ())
                if head := next(filter(None, map(self.humans.get, symbols)), mice.get(entry.symbol)):
                    self.join(entry, head)
            elif kind == "bacterium":
                self.join(entry, bacteria.setdefault(entry.symbol, entry))

    def _namesakes(self, entry: GeneEntry) -> list[GeneEntry]:
        """The human genes whose symbols are among a gene's names."""
        return [self.humans[name] for name in dict.fromkeys(map(str.upper, entry.names)) if name in self.humans]

    def _paralog(self, entry: GeneEntry, human: GeneEntry) -> GeneEntry:
        """HomoloGene goes by sequence, and pairs yeast's Cdk1 with CDK2. Biologists go by the name, which is CDK1's.

        Plants number the members of their families on their own.
        """
        stem, named = human.symbol.rstrip("0123456789"), self._namesakes(entry)
        relatives = [each for each in named if each.symbol.rstrip("0123456789") == stem and each.symbol != entry.symbol]
        is_renamed = len(relatives) == 1 and human.symbol not in (each.symbol for each in named)
        return relatives[0] if is_renamed and _kind(entry) != "plant" else human

    def by_homologene(self, homologs: Iterable[list[GeneEntry]]) -> None:
        """With several human genes, or none, which is whose ortholog is known only for organisms that have one gene."""
        for group in homologs:
            humans, taxa = [each for each in group if each.taxon == _HUMAN], [each.taxon for each in group]
            alone = [each for each in group if each.group < 0 and (len(humans) == 1 or taxa.count(each.taxon) == 1)]
            for entry in alone:
                self.join(entry, self._paralog(entry, humans[0]) if len(humans) == 1 else alone[0])

    def by_names(self) -> None:
        """A symbol alone is often shared by chance, as CDH1 is. With a second name or a description it is not."""
        for number, entry in enumerate(self.entries):
            if _kind(entry) in ("invertebrate", "fungus") and self.entries[self._head(number)].taxon != _HUMAN:
                for human in self._namesakes(entry):
                    shared = _keys(entry) & _keys(human)
                    if gene_key(entry.symbol) in shared and (len(shared) > 1 or len(_words(entry) & _words(human)) > 1):
                        self.join(entry, human)
                        break

    def _head(self, number: int) -> int:
        while self.entries[number].group not in (-1, number):
            number = self.entries[number].group
        return number

    def settle(self) -> None:
        for number, entry in enumerate(self.entries):
            entry.group = self._head(number)


def join_orthologs(
    entries: Sequence[GeneEntry], rodents: Iterable[tuple[GeneEntry, GeneEntry]], homologs: Iterable[list[GeneEntry]]
) -> None:
    """Set each gene's group, given pairs of a rodent's and a human gene, and HomoloGene's groups."""
    groups = _Groups(entries)
    for entry, human in rodents:
        if entry.group < 0 or entry.symbol.upper() == human.symbol:
            groups.join(entry, human)
    groups.by_symbol()
    groups.by_homologene(homologs)
    groups.by_names()
    groups.settle()
