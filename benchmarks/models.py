"""Mining, the context SVMs, tagging and protein search beside their yardsticks. `python models.py [PART]...`"""

import subprocess
import sys
import time

import corpus
import numpy as np
from run import OURS, OUTPUT, PROTDEX, begin, end, our_index, process, report, side_by_side

import protdex
from protdex.indexer.text.batch import Batch
from protdex.training.mining.context_model import ContextModel, as_sets
from protdex.training.mining.context_svms import as_matrix
from protdex.training.mining.terms import Terms


def mine():
    indexing = our_index(corpus.jats(), "--no-tag")
    for method in ("paper", "full"):
        seconds = process(
            *PROTDEX, "mine", "--index", OURS, "--out", corpus.WORK / f"mined-{method}", "--method", method
        )[0]
        report(f"`mine --method {method}`; `index --no-tag` of the JATS", seconds, indexing, 0.2)


def contexts():
    """One SVM is fitted again on the shipped support vectors, so that scikit-learn and we run the same model."""
    from sklearn.svm import SVC

    shipped = ContextModel.shipped()
    own, words = shipped.coefficients[:, 0] != 0, len(shipped.vocabulary)
    svm = SVC(C=19.4433, gamma=0.005).fit(as_matrix(shipped.vectors[own], words), np.sign(shipped.coefficients[own, 0]))
    model = ContextModel(
        shipped.vocabulary, shipped.vectors[own][svm.support_], svm.dual_coef_.toarray().T, svm.intercept_, 0.005
    )
    terms = Terms(Batch(list(protdex.read(sorted(corpus.texts().iterdir())[::500]))))
    found = terms.contexts(terms.occurrences(terms.frequent(protdex.ShiCampagne())), 3)
    ids = shipped.vocabulary.find(terms.vocabulary.keys())[found]
    model.scores(ids[:1])
    stamps, ours = [time.perf_counter()], model.scores(ids)[:, 0]
    stamps.append(time.perf_counter())
    theirs = svm.decision_function(as_matrix(as_sets(ids), words))
    work = f"{len(ids):,} contexts, equal within {abs(ours - theirs).max():.1e}; `SVC.decision_function`"
    report(work, stamps[1] - stamps[0], time.perf_counter() - stamps[1], 50)


def tag():
    texts, model = corpus.texts(), corpus.WORK / "crfsuite.model"
    peer = [sys.executable, str(corpus.HERE / "crf.py")]
    if not model.exists():
        subprocess.run([*peer, "train", corpus.DATA / "gold" / "bc2gm" / "train", model], check=True)
    paths = sorted(texts.iterdir())
    sizes = [sum(path.stat().st_size for path in each) / 1e9 for each in (paths, paths[::50])]
    ours = process(*PROTDEX, "tag", texts, "--jobs", "1", "-o", OUTPUT)[0]
    theirs = float(process(*peer, "tag", model, *paths[::50])[1])
    report("`tag` on one core, per GB; CRFsuite on a sample", ours / sizes[0], theirs / sizes[1], 20)
    imports = [sys.executable, "-c", "import sklearn.svm"]
    side_by_side(
        "`tag` of one article; importing `sklearn.svm`",
        1,
        lambda: process(*PROTDEX, "tag", paths[2500])[0],
        lambda: process(*imports)[0],
        7,
    )


def search():
    our_index(corpus.jats())
    for name in ("p53", "NF-κB", "actin", "GFP", "MET"):
        command = [*PROTDEX, "search", name, "--index", OURS]
        first = process(*command)[0]
        ours, strict = (lambda more=more, command=command: process(*command, *more)[0] for more in ([], ["--strict"]))
        side_by_side(f"`search {name}` (the first time: {first:.1f} s); `--strict`", 0.67, ours, strict, 7)


if __name__ == "__main__":
    begin()
    for part in sys.argv[1:] or ("mine", "contexts", "tag", "search"):
        {"mine": mine, "contexts": contexts, "tag": tag, "search": search}[part]()
    end()
