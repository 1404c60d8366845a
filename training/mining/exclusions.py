"""The editable lists of the mining method: exclusions (Figure 1), and the patterns of the training lists (Table 4)."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import split_words
from protdex.lookup.spelling.word_lists import WordList, listed
from protdex.training.gold.formats import PROTEIN
from protdex.training.mining.context_model import OTHER_CLASSES

EXCLUSIONS = Path(__file__).with_name("data") / "exclusions.txt"
PATTERNS = EXCLUSIONS.with_name("patterns.txt")
CLASSES = (PROTEIN, *OTHER_CLASSES)
STEPS = ("whole term", "first word", "last word", "any word")


def _sections(path: str | os.PathLike[str], names: Sequence[str]) -> dict[str, list[str]]:
    """The lines under each `[name]`, without blank ones and comments."""
    sections: dict[str, list[str]] = {name: [] for name in names}
    current = None
    try:
        lines = Path(path).read_text("utf-8-sig").splitlines()
    except UnicodeError as error:
        raise ProtdexError(f"{path}: it is not UTF-8 text; save it as UTF-8") from error
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line[0] == "#":
            continue
        if heading := re.fullmatch(r"\[([A-Za-z ]+)\]", line):
            current = sections.get(heading[1].strip().lower())
        if current is None:
            raise ProtdexError(
                f"{path}: line {number} is under no known heading; use {', '.join(f'[{n}]' for n in names)}"
            )
        if not heading:
            current.append(line)
    return sections


def _any_of(patterns: Sequence[str], path: object) -> re.Pattern[str]:
    try:
        return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)")
    except re.error as error:
        raise ProtdexError(f"{path}: a regular expression is wrong ({error.msg}); mend it") from error


class _List:
    def __init__(self, lines: list[str], path: object) -> None:
        self._pattern = _any_of([line[1:-1] for line in lines if line[0] == "/"], path)
        self._word_lists = [name for name in get_args(WordList) if f"<{name}>" in lines]
        entries = [entry.strip() for line in lines if line[0] not in "/<" for entry in line.split(",")]
        self._entries, self._spared = (
            {" ".join(split_words(entry)) for entry in entries if entry.startswith("!") == spared}
            for spared in (False, True)
        )

    def has(self, text: str) -> bool:
        forms = text, text[:1].lower() + text[1:]
        if not self._spared.isdisjoint(forms):
            return False
        if not self._entries.isdisjoint(forms) or self._pattern.fullmatch(text):
            return True
        return len(text) > 2 and any(listed(name, forms[1:])[0] for name in self._word_lists)


class Exclusions:
    """The lists of terms that are no names of anything. With no file, they are empty."""

    def __init__(self, path: str | os.PathLike[str] | None = EXCLUSIONS) -> None:
        self._lists = [] if path is None else [_List(lines, path) for lines in _sections(path, STEPS).values()]
        self._seen: dict[tuple[str, ...], str | None] = {}

    def step(self, keys: tuple[str, ...]) -> str | None:
        """The first step that removes a term, given its words' keys."""
        if not self._lists:
            return None
        if keys not in self._seen:
            several = keys if len(keys) > 1 else ()
            parts = [" ".join(keys)], several[:1], several[-1:], keys
            steps = zip(STEPS, self._lists, parts, strict=True)
            self._seen[keys] = next((step for step, its, texts in steps if any(map(its.has, texts))), None)
        return self._seen[keys]


class Patterns:
    """The patterns that tell which terms of two words or more are surely of one class."""

    def __init__(self, path: str | os.PathLike[str] = PATTERNS) -> None:
        self._patterns = {name: _any_of(lines, path) for name, lines in _sections(path, (*CLASSES, "never")).items()}

    def classify(self, term: str) -> str | None:
        """The class of a term that fits the patterns of exactly one."""
        fitting = [name for name, pattern in self._patterns.items() if " " in term and pattern.fullmatch(term)]
        return fitting[0] if len(fitting) == 1 and fitting[0] in CLASSES else None
