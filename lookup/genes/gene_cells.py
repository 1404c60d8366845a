"""The genes in the cells of a user's table: how they are written, and whether the shipped table knows them."""

import re
from collections.abc import Sequence

import numpy as np

from protdex.lookup.genes.gene_headers import Content, content_under, hints_at_genes, identifier_prefix
from protdex.lookup.genes.name_keys import Match, case_of
from protdex.lookup.genes.organisms import HUMAN, MODEL_ORGANISMS, MOUSE, NO_ORGANISM
from protdex.lookup.genes.table import GeneTable, Source
from protdex.lookup.genes.uniprot import uniprot_names
from protdex.lookup.tables.cells import looks_like_symbol, mostly, squashed, whole_number
from protdex.lookup.tables.subject import Claim, Recognised, Subject

_CLAIMS = {
    Content.SYMBOL: Claim.CERTAIN,
    Content.GENE: Claim.USUAL,
    Content.NAME: Claim.NAME,
    Content.IDENTIFIER: Claim.IDENTIFIER,
    Content.LOCUS_TAG: Claim.IDENTIFIER,
}
# Identifiers that tell their database by their shape.
_ACCESSION = re.compile(
    r"(?P<Ensembl>ENS[A-Z]*G\d{11}(?:\.\w+)?)|(?P<FlyBase>FBgn\d{7})|(?P<WormBase>WBGene\d{8})|(?P<SGD>S\d{9})"
    r"|(?P<ZFIN>ZDB-GENE-[\d-]+)"
)
_UNIPROT = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})"
# What programs put around a gene: sp|P04637|P53_HUMAN, the isoform P04637-2, TP53|7157 and TP53 (7157).
_DECORATED = re.compile(rf"(?:sp|tr)\|({_UNIPROT})(?:-\d+)?\|\w+|({_UNIPROT})-\d+|([A-Z][\w.-]+)(?:\|\d+| \(\d+\))")
_SURE_SEPARATOR = re.compile(r";|///|\|")
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Z]?[a-z]{5,}(?!\S)")
_WORD, _WELL = re.compile(r"[A-Za-z][a-z]+"), re.compile(r"[A-P]\d\d")  # bait, Rank and B12 are synonyms somewhere
_SHORTEST, _LONGEST = 3, 200  # of the names that tell: B, NK and A1 are genes, and far more often labels
_MOST_OF_A_RUN = 0.75
_BY_CHANCE = 0.5  # the weight of a synonym, since most short words are one


def gene_identifier(cell: str, header: str = "") -> str:
    """A cell as an identifier with its database's prefix, if its shape or its header tells which that is."""
    if accession := _ACCESSION.fullmatch(cell):
        return f"{accession.lastgroup}:{cell}"
    prefix = identifier_prefix(header)
    if prefix == "UniProt:":
        return cell if ":" in cell else prefix + cell
    return prefix + whole_number(cell) if prefix and whole_number(cell) else ""


def _pieces(cell: str, at_spaces: bool) -> list[str]:
    """What a cell would be cut into if it had several genes."""
    pieces = [piece for each in re.split(r";|///|\||,", cell) if (piece := each.strip(' "'))]
    words = cell.replace('"', " ").split() if at_spaces and len(pieces) == 1 else []
    return words if len(words) > 1 and mostly(map(looks_like_symbol, words)) else pieces


def may_be_several(cell: str) -> bool:
    """Whether a cell may have several genes, as far as can be told without the gene table."""
    return _pieces(cell, True) != [cell]


def _are_several(cell: str, pieces: list[str]) -> bool:
    """`TP53, MDM2` is two genes, and `PIP2;1`, `Na,K-ATPase`, `actin, beta` and `p38 MAPK` are one."""
    if any(piece[0].isdecimal() and not looks_like_symbol(piece) for piece in pieces):
        return False
    if any(piece.count("(") != piece.count(")") for piece in pieces):  # T(10;16)232Dn
        return False
    if _SURE_SEPARATOR.search(cell) or len(pieces) < 2:
        return True
    whole, *known = recognise_genes([cell, *pieces])
    if "," not in cell and len(pieces) == 2:  # two words are as a rule one name
        are_genes = [its.is_preferred and case_of(pieces[0]) == case_of(pieces[1]) for its in known]
    else:
        by_shape = "," in cell and (len(pieces) > 2 or " " not in "".join(pieces))
        are_genes = [
            its.weight > _BY_CHANCE * piece.islower() or (by_shape and looks_like_symbol(piece))
            for piece, its in zip(pieces, known, strict=True)
        ]
    return not whole.weight and sum(are_genes) >= _MOST_OF_A_RUN * len(pieces)


def names_by_gene(header: str, cells: Sequence[str]) -> list[list[list[str]]]:
    """For each cell, the names of each of its genes. UniProt's `Gene Names` has synonyms after each symbol."""
    has_synonyms = squashed(header) == "genenames" and not mostly(_PLAIN_WORD.search(c) for c in cells if " " in c)

    def genes(cell: str) -> list[list[str]]:
        if cell.isalnum():
            return [[cell]]
        pieces = _pieces(cell, at_spaces=not has_synonyms)
        pieces = pieces if pieces != [cell] and _are_several(cell, pieces) else [cell]
        return [each.split() if has_synonyms else [each] for each in pieces if any(map(str.isalnum, each))]

    return list(map(genes, cells))


def _by_identifier(table: GeneTable, query: str) -> Recognised | None:
    groups = frozenset(table.groups[table.identified(query)].tolist()) if " " not in query else frozenset()
    return Recognised(1, groups, "gene") if groups or _ACCESSION.fullmatch(query) else None


def recognise_genes(queries: Sequence[str]) -> list[Recognised]:
    """What the shipped table makes of each name or identifier. Its meanings are groups of orthologs."""
    telling = [
        each
        for each in dict.fromkeys(queries)
        if _SHORTEST <= len(each) <= _LONGEST and any(map(str.isalpha, each)) and content_under(each) == Content.OTHER
    ]
    if not telling:
        return [Recognised()] * len(queries)
    table = GeneTable.shipped()
    found = table.listings(telling, loosely=False)
    found = found.only((found.matches == Match.AS_WRITTEN) & ~found.case_clash)
    organisms = table.organisms[found.genes]
    is_familiar = np.isin(organisms, [HUMAN, MOUSE, NO_ORGANISM])
    is_word = np.array([bool(_WORD.fullmatch(each)) for each in telling])[found.names]
    wells = [number for number, each in enumerate(telling) if _WELL.fullmatch(each)]
    is_main = (found.sources <= Source.LOCUS_TAG) & np.isin(organisms, [*MODEL_ORGANISMS, NO_ORGANISM])
    is_sure = is_main & (found.same_case | (is_familiar & ~is_word))
    is_likely = np.where(is_word, is_familiar & (found.same_case | is_main), is_familiar | found.same_case)
    weights = np.where(is_sure, 1, _BY_CHANCE * (is_likely & ~np.isin(found.names, wells)))
    is_symbol = (weights > 0) & (found.sources == Source.SYMBOL)
    known = {}
    for number, query in enumerate(telling):
        its = (found.names == number) & (weights > 0)
        groups = frozenset(table.groups[found.genes[its]].tolist())
        by_name = Recognised(float(weights[its].max(initial=0)), groups, "gene", bool(is_symbol[its].any()))
        known[query] = by_name if by_name.is_preferred else _by_identifier(table, query) or by_name
    return [known.get(each, Recognised()) for each in queries]


class GeneSubject(Subject):
    """Genes, by any name or identifier that `search` takes."""

    plural, usual_header = "genes", "symbol"

    def usual_claim(self, header: str) -> Claim:
        """What a header says of its column."""
        if (content := content_under(header)) == Content.OTHER:
            return Claim.HINT if hints_at_genes(header) else Claim.NONE
        return _CLAIMS.get(content, Claim.ASIDE)

    def queries(self, header: str, cells: Sequence[str]) -> list[tuple[str, ...]]:
        """The first name of each gene in each cell. A bare number gets the prefix that its header gives it."""
        if squashed(header) == "proteinnames":
            return [tuple(filter(None, uniprot_names(cell)))[:1] for cell in cells]
        if identifier_prefix(header) not in ("", "UniProt:"):
            numbers = (
                [gene_identifier(piece, header) for piece in _pieces(whole_number(cell) or cell, False)]
                for cell in cells
            )
            cells = [
                ";".join(its) if its and all(its) and c[0].isdecimal() else c
                for c, its in zip(cells, numbers, strict=True)
            ]
        plain = [_DECORATED.sub(lambda found: found[found.lastindex or 0], cell) for cell in cells]
        return [tuple(dict.fromkeys(names[0] for names in genes)) for genes in names_by_gene(header, plain)]

    def recognise(self, queries: Sequence[str], header: str = "") -> list[Recognised]:
        """What the shipped table makes of each query."""
        return recognise_genes(queries)


def split_names(text: str) -> list[str]:
    """The genes in a line that may have several, such as `MDM2, BAX`. A name with commas or spaces stays whole."""
    return [names[0] for names in names_by_gene("", [text.strip()])[0]] or [text]
