"""What `train tagger --from shipped` learns and forgets. `python from_shipped.py [DRAWS]`

The corrected articles are drawn from Bio-ID's training part, which the shipped tagger has not seen, and their gold
stands for a curator's mending of what `tag` found. The rest of that part are the other articles.
"""

import random
import sys
import warnings
from collections import Counter
from statistics import mean

import corpus

import protdex
from protdex.training.evaluation.scoring import score_spans
from protdex.training.gold.alignment import predict

GOLD, HERE = corpus.DATA / "gold", protdex.Workers(jobs=1)
LEGENDS = protdex.read_gold([GOLD / "genes" / "bioid-train.jsonl.gz"])
DEV = [protdex.read_gold([GOLD / "fulltext" / f"{name}-dev.jsonl"]) for name in ("craft", "ge2013", "id2011")]


def tagged(documents, model="protein"):
    rows = protdex.tag([each.article() for each in documents], model, workers=HERE).articles()
    return [[protdex.Span(each.start, each.end) for each in mentions] for _, mentions in rows]


def names(document, spans, unless_touching=()):
    """The texts of some spans, without those of which any mention overlaps one of the others."""
    touched = [
        span for span in spans if any(each.start < span.end and span.start < each.end for each in unless_touching)
    ]
    every, left_out = ({document.text[span.start : span.end] for span in its} for its in (spans, touched))
    return every - left_out


def dev_f1(spans_of):
    return mean(score_spans(documents, spans_of(documents), ["names"])[0].f1 for documents in DEV)


def outcomes(model, chosen, before):
    """Of the pairs of an article and an added or a deleted name that `tag` had wrong, those that a model has right."""
    missed = [names(each, each.spans, spans) for each, spans in zip(LEGENDS, before, strict=True)]
    false = [names(each, spans, each.spans) for each, spans in zip(LEGENDS, before, strict=True)]
    added, deleted = (set().union(*(its[number] for number in chosen)) for its in (missed, false))
    counts = Counter()
    for number, (document, spans) in enumerate(zip(LEGENDS, tagged(LEGENDS, model), strict=True)):
        where = "there" if number in chosen else "elsewhere"
        for name in missed[number] & added:
            counts[f"added {where}", name not in names(document, document.spans, spans)] += 1
        for name in false[number] & deleted:
            counts[f"deleted {where}", name not in names(document, spans)] += 1
    return counts


def main(draws=10):
    warnings.filterwarnings("ignore", "Not learnt")
    shipped, before = protdex.load_tagger(), tagged(LEGENDS)
    print(f"dev F1 of `tag` {dev_f1(tagged):.1f}, of its tagger alone {dev_f1(lambda its: predict(shipped, its)):.1f}")
    for size in (1, 3, 10, 100):
        counts, corrected, afresh = Counter(), [], []
        for seed in range(100, 100 + int(draws)):
            chosen = random.Random(seed).sample(range(len(LEGENDS)), size)
            documents = [LEGENDS[number] for number in chosen]
            models = [protdex.train_tagger(documents, start=start, workers=HERE) for start in (shipped, None)]
            counts += outcomes(models[0], chosen, before)
            for scores, model in zip((corrected, afresh), models, strict=True):
                scores.append(dev_f1(lambda its, model=model: predict(model, its)))
        print(f"{size} articles: dev F1 {mean(corrected):.1f} (least {min(corrected):.1f}), afresh {mean(afresh):.1f}")
        for kind in sorted({kind for kind, _ in counts}):
            print(f"  {kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
