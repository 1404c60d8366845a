"""The tagger's peer: python-crfsuite with the usual features. `python crf.py train GOLD MODEL | tag MODEL FILE...`"""

import re
import sys
import time
from pathlib import Path

import pycrfsuite

_TOKEN = re.compile(r"\w+|[^\w\s]")
_SENTENCE_END = re.compile(r"(?<=[.;?!])\s+(?=[^a-z])|\n\n")
_SHAPE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10)


def features(words):
    """The word, its shape and affixes, and the words and shapes up to two places away."""
    lower, shapes = (["", "", *each, "", ""] for each in (map(str.lower, words), (w.translate(_SHAPE) for w in words)))
    return [
        [
            *(f"p{n}={word[:n]}" for n in (2, 3, 4)),
            *(f"s{n}={word[-n:]}" for n in (2, 3, 4)),
            *(f"w{offset}={lower[at + offset]}" for offset in range(5)),
            *(f"h{offset}={shapes[at + offset]}" for offset in range(5)),
        ]
        for at, word in enumerate(words)
    ]


def train(gold, model):
    import protdex

    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 40}, verbose=False)
    for document in protdex.read_gold([gold]):
        tokens, tags = list(_TOKEN.finditer(document.text)), {}
        for span in document.spans:
            tags |= dict.fromkeys(range(span.start, span.end), "I") | {span.start: "B"}
        trainer.append(features([each[0] for each in tokens]), [tags.get(each.start(), "O") for each in tokens])
    trainer.train(model)


def tag(model, *paths):
    """Prints the seconds, which leave out loading the model."""
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    start = time.perf_counter()
    for path in paths:
        for sentence in _SENTENCE_END.split(Path(path).read_text("utf-8")):
            tagger.tag(features(_TOKEN.findall(sentence)))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    {"train": train, "tag": tag}[sys.argv[1]](*sys.argv[2:])
