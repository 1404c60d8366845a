"""The rules of docs/matching.md written the slow and obvious way, and random text to try them on."""

import re
import unicodedata

WORDS = [
    *["p53", "P53", "A", "a", "B-C", "TnT", "TNT", "leptin", "LEPTIN", "kinase", "Kinase", "NF-κB", "NF‐κB", "nf-κb"],
    *["µ-calpain", "μ-CALPAIN", "ﬁbrin", "fibrin", "Kv4.3", "of", "the", "İzmir", "re\u00adceptor", "receptor", "𝛼"],
    *[
        "abcdefghijkl",
        "abcdefghijklm",
        "ABCDEFGHIJKLMN",
        "a" * 16 + "x",
        "a" * 16 + "y",
        "A" * 16 + "X",
        "é",
        "e\u0301",
    ],
]
GAPS = [" "] * 12 + [", ", "/", ". ", "; ", " (", ") ", "\n", "\n\n", "–", "- ", "\r\n", "\u00a0", "? "]


def random_text(rng, most_words=120):
    return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randint(1, most_words)))


def random_name(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice([1, 1, 2, 2, 3])))


def _symbol(character):
    if unicodedata.decomposition(character).startswith("<super>") and character.isalnum():
        return "s"
    category = unicodedata.category(character)
    if category[0] == "L" or category in ("Nd", "Nl") or character in "₀₁₂₃₄₅₆₇₈₉":
        return "w"
    if category[0] == "M":
        return "m"
    return "j" if character in "-.‐‑−" else "i" if character in "\u00ad\u200b\u200c\u200d\u2060\ufeff" else " "


def word_spans(text):
    shape = "".join(map(_symbol, text))
    return [word.span() for word in re.finditer(r"(?:s+|w)(?:i*[wm]|i*ji*w)*", shape)]


def key(word):
    word = unicodedata.normalize("NFKC", re.sub("[\u00ad\u200b-\u200d\u2060\ufeff]", "", re.sub("[‐‑−]", "-", word)))
    return word if len(word) < 6 else word.casefold()


def keys(text):
    return [key(text[start:end]) for start, end in word_spans(text)]


def occurrences(name, sentences):
    """Every (start, end) of a name, overlapping ones too."""
    wanted, found = keys(name), []
    for sentence in sentences:
        spans, have = word_spans(sentence.text), keys(sentence.text)
        for first in range(len(have)):
            if have[first : first + len(wanted)] == wanted:
                found.append((sentence.start + spans[first][0], sentence.start + spans[first + len(wanted) - 1][1]))
    return found


def mentions(names, sentences, overlapping):
    """(start, end, name), with the first of names that match alike."""
    distinct = {tuple(keys(name)): name for name in reversed(names)}.values()
    found = sorted((*span, name) for name in distinct for span in occurrences(name, sentences))
    if overlapping:
        return found
    kept = []
    for mention in sorted(found, key=lambda mention: (mention[0], -mention[1])):
        if not kept or mention[0] >= kept[-1][1]:
            kept.append(mention)
    return kept
