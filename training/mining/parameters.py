"""The constants of Shi and Campagne (2005)."""

from dataclasses import dataclass

from protdex.indexer.errors import ProtdexError


@dataclass(frozen=True)
class ShiCampagne:
    """The parameters of the mining method. The paper's values are the defaults."""

    frequency: int = 30  # occurrences in one article that make a term "most frequent"
    longest: int = 5  # words in a term
    window: int = 3  # l: context words on each side
    gamma: float = 0.005
    c_cell: float = 19.4433  # C of PG+/C-
    c_process: float = 19.1587  # C of PG+/Pr-
    c_interaction: float = 19.0005  # C of PG+/IK-
    penalty: float = 50.0  # what a negative sum is multiplied by in Sc
    vote: float = 0.75  # the share of its articles in which a name must be a protein
    shortest: int = 3  # characters in a name

    def __post_init__(self) -> None:
        if unusable := [name for name, value in vars(self).items() if not value > 0]:
            raise ProtdexError(f"The parameter {unusable[0]} must be above 0.")
        if self.vote > 1 or self.window > 5 or self.frequency < 2:
            raise ProtdexError("The vote is a share of 1 at most, the window 5 words at most, the frequency 2 or more.")
