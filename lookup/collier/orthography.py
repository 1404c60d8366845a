"""The 17 orthographic classes of Collier and Takeuchi's Table 4. The paper gives examples, and these rules fit them."""

import re

from protdex.lookup.spelling.keys import GREEK, spelled_out

# A word's one class is the first that fits, so the narrow ones come first.
_PATTERNS = {
    "OneDigit": r"^\d$",
    "TwoDigit": r"^\d\d$",
    "FourDigit": r"^\d{4}$",
    "DigitSequence": r"^\d[\d.]*$",
    "HyphenDigit": r"^(?=.*-)(?=.*\d)[\d.-]+$",
    "NucleotideSequence": r"^[ACGTU]{6,}$",
    "GreekLetter": rf"(?<![a-z])(?:{'|'.join(GREEK.values())})(?![a-z])|^(?i:{'|'.join(GREEK.values())})$",
    "CapsDigitHyphen": r"^(?=.*[A-Z])(?=.*\d).*-",
    "CapsAndDigits": r"^(?=.*[A-Z]).*\d",
    "LettersAndDigits": r"^(?=.*[A-Za-z]).*\d",
    "SingleCap": r"^[A-Z]$",
    "LowCaps": r"^[a-z].*[A-Z]",
    "TwoCaps": r"[A-Z].*[A-Z]",
    "InitCap": r"^[A-Z]",
    "LowerCase": r"^(?=.*[a-z])[^A-Z]*$",
    "HyphenBackslash": r"[-/\\]",
    "Punctuation": r"[^\w/\\-]|_",
}
_RULES = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}
CLASSES = tuple(_PATTERNS)


def orthographic_classes(word: str) -> list[str]:
    """Every class that a word fits."""
    spelled = spelled_out(word)
    return [name for name, rule in _RULES.items() if rule.search(spelled)]


def orthographic_class(word: str) -> str:
    """The paper's deterministic feature: the first class that a word fits. It is empty for another script."""
    return "".join(orthographic_classes(word)[:1])


def conjoined_class(word: str) -> str:
    """The non-deterministic feature: all of a word's classes as one value."""
    return "+".join(orthographic_classes(word))
