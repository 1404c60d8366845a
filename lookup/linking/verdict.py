"""What a name can be found to be in its article, and why."""

from enum import Enum


class Reason(Enum):
    """Why a name got its verdict, in words for users. Stored mentions keep its number."""

    DEFINED = "the article defines it as this gene"
    SUPPORTED = "the article has another name of this gene"
    SYMBOL = "it is this gene's symbol, and is used as a protein's name"
    LIKELIEST = "it is a name of this gene, the likeliest in this article"
    FAMILY = "it names a family or a complex"
    UNLISTED = "no known gene has this name"
    OTHER_ORGANISM = "no gene of the article's organism has this name"
    IN_DOUBT = "the article does not settle which gene it is"
    CORRECTED = "a correction says so"
    # From here on, the name is set aside.
    DEFINED_OTHERWISE = "the article defines it as something else"
    ORDINARY_WORD = "it is an ordinary word here"
    NOT_A_PROTEIN = "it is not used as a protein's name here"
    INSIDE_LONGER = "it is part of a longer name"
    IN_ADDRESS = "it is part of a web address"
    AUTHOR = "it is an author's name"
    IN_SEQUENCE = "it is part of a DNA sequence"
    DROPPED = "a correction says that it is no protein"

    @property
    def number(self) -> int:
        """What arrays hold for it."""
        return REASONS.index(self)


REASONS = list(Reason)
FIRST_SET_ASIDE = Reason.DEFINED_OTHERWISE.number
