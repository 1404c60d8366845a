"""Steps 2 to 4 of Shi and Campagne's Figure 3: names that are too short, English words or species."""

from collections.abc import Sequence

from protdex.lookup.lexicon import is_ordinary

TOO_SHORT, ENGLISH, SPECIES = "too short", "English word", "species"


def faults(names: Sequence[str], shortest: int = 3) -> list[str | None]:
    """The first filter that drops each name."""
    english, species = is_ordinary("webster", names), is_ordinary("species", names)
    return [
        TOO_SHORT if len(name) < shortest else ENGLISH if is_english else SPECIES if is_species else None
        for name, is_english, is_species in zip(names, english, species, strict=True)
    ]
