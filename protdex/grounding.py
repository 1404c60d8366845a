"""The Python API for grounding: from names to the genes that they could mean."""

from collections.abc import Iterable, Sequence

from protdex.indexer.errors import ProtdexError
from protdex.indexer.inputs.strings import Strings
from protdex.indexer.pool import Workers
from protdex.lookup.corrections.meanings import CorrectedNames, checked
from protdex.lookup.corrections.table import GivenCorrections
from protdex.lookup.genes.organisms import organisms_named
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.mentions.grounding import Grounder, Grounding
from protdex.lookup.rows import Rows


def ground(
    names: Iterable[str] | str,
    *,
    species: Sequence[str] | str = (),
    context: str = "",
    corrections: GivenCorrections = None,
    workers: Workers | None = None,
) -> Rows[Grounding]:
    """The genes that each name or identifier could mean, the best first. One with none gets a row with no gene.

    `species` sets the organism. For a name in the text `context`, the first row has the gene that `tag` gives it there.
    """
    if not isinstance(context, str):
        raise ProtdexError(f'The context is {type(context).__name__}. Give the text as one str, or "" for none.')
    corrected = CorrectedNames.of(checked(corrections), GeneTable.shipped())
    queries, grounder = Strings(names, "name"), Grounder(organisms_named(species), context, corrected)
    return Rows(Grounding, (workers or Workers()).map(grounder.block, grounder.tasks(queries), text_bytes=0))
