"""A gene as users see it, and the databases that identify genes."""

from typing import NamedTuple

FAMILY_PREFIX = "FPLX:"
# The page of a gene in each database, by the prefix of its identifiers.
GENE_PAGES = {
    "HGNC": "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:{}",
    "MGI": "https://www.informatics.jax.org/marker/MGI:{}",
    "RGD": "https://rgd.mcw.edu/rgdweb/report/gene/main.html?id={}",
    "ZFIN": "https://zfin.org/{}",
    "FlyBase": "https://flybase.org/reports/{}",
    "WormBase": "https://wormbase.org/species/c_elegans/gene/{}",
    "SGD": "https://www.yeastgenome.org/locus/{}",
    "PomBase": "https://www.pombase.org/gene/{}",
    "TAIR": "https://www.arabidopsis.org/locus?name={}",
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/{}",
    "UniProt": "https://www.uniprot.org/uniprotkb/{}",
    "FPLX": "https://identifiers.org/fplx:{}",
}


class Gene(NamedTuple):
    """A gene of one organism, or a family, with the names that mean it."""

    symbol: str
    names: list[str]  # the symbol first
    identifiers: list[str]
    taxon: str = ""  # its organism's number in NCBI Taxonomy
    name: str = ""  # its full name

    @property
    def is_family(self) -> bool:
        """Whether it is a family or a complex."""
        return any(each.startswith(FAMILY_PREFIX) for each in self.identifiers)

    @property
    def query(self) -> str:
        """A query for this very gene, whatever else its symbol may mean."""
        return f"{self.symbol} ({self.identifiers[0]})" if self.identifiers else self.symbol
