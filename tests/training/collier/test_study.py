import csv

import protdex
from protdex.training.collier.brill import read_tagged
from protdex.training.collier.study import FOLDS, Plan, Study, Trial
from protdex.training.collier.study_report import findings
from protdex.training.evaluation.scoring import Tally

ARTICLE = (
    "<article><bibliomisc>MEDLINE:{0}</bibliomisc><sentence>We saw <cons sem='G#other_name'>"
    "<cons sem='G#protein_molecule'>ABC{0}</cons> release</cons> in <cons sem='G#cell_type'>T cells</cons>."
    "</sentence></article>"
)
TAGGED = "UI/LS -/: {0}/CD\nTI/LS -/: We/PRP saw/VBD ABC{0}/NN release/NN in/IN T/NN cells/NNS ./.\n"


def test_a_small_study_writes_every_table(write, tmp_path, soundex):
    write("genia/GENIAcorpus3.02.xml.gz", f"<set>{''.join(map(ARTICLE.format, range(16)))}</set>")
    for name in ("genia-train", "genia-test", "ewt-train"):
        write(f"pos/{name}.pos.gz", "".join(map(TAGGED.format, range(16))))
    study = protdex.run_study(tmp_path, Plan(windows=((1, 1),), sizes=(50, 100), folds=2))
    protdex.write_study(study, out := tmp_path / "out")
    rows = list(csv.DictReader((out / "results.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 9 * 3 + 6 * 2
    assert {row["f1"] for row in rows if row["features"] == "BaseNDO" and row["size"] == "100"} == {"100.0"}
    assert ("CapsAndDigits", 1, 4, 0, 1.0) in [(row.feature, *row[2:]) for row in study.orthography]
    assert all(f"### Table {number}" in (out / "tables.md").read_text() for number in range(4, 9))
    assert (out / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_verdicts_follow_the_counts():
    good, bad = [Tally(9, 10, 9, 10)] * 20, [Tally(5, 10, 5, 10)] * 20
    given = {"Base": good[:10] + bad[:10], "BaseNDO": good, "BaseDO": good, "BaseSoundex": bad}
    study = Study({Trial(FOLDS, name, (1, 1)): tallies for name, tallies in given.items()}, [], {})
    assert [(each.claim, each.here, each.verdict) for each in findings(study)][:3] == [
        ("Orthography helps", 20, "holds"),
        ("Conjoined orthography beats deterministic", 0, "undecided"),
        ("Soundex helps", -20, "reversed"),
    ]


def test_tested_abstracts_are_kept_from_the_brill_tagger(write):
    sentences = read_tagged(write("a.pos", "".join(map(TAGGED.format, range(3)))), without={"1"})
    assert [sentence[2] for sentence in sentences] == [("ABC0", "NN"), ("ABC2", "NN")]


def test_missing_data_is_named(run):
    assert "GENIAcorpus3.02.xml.gz is missing" in run("evaluate", "study", "--data", ".", "--out", "o", status=1).stderr
