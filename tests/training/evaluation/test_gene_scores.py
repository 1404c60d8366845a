import json

import pytest

import protdex

HUMAN = "In human cells the ligase MDM2 binds TP53, and TP53 is degraded."
MOUSE = "In mice the expression of Trp53 rose."


def document(text, **identifiers):
    spans = [
        protdex.Span(text.index(name), text.index(name) + len(name), "protein", its)
        for name, its in identifiers.items()
    ]
    return protdex.Document(text[:8], text, spans)


@pytest.mark.parametrize(
    ("gold", "genes", "organism"),
    [
        (document(HUMAN, MDM2="NCBIGene:4193", TP53="UniProt:P04637|HGNC:11998"), (2, 2, 2), (2, 2, 2)),
        (document(MOUSE, Trp53="NCBIGene:7157"), (1, 1, 1), (0, 1, 1)),  # the ortholog
        (document(HUMAN, MDM2="HGNC:1100", TP53="HGNC:11998"), (1, 2, 2), (1, 2, 2)),  # another gene
        (document(HUMAN, TP53="HGNC:11998"), (1, 2, 1), (1, 2, 1)),  # a name that is not marked
        (document(HUMAN, MDM2="", TP53="HGNC:11998"), (1, 1, 1), (1, 1, 1)),  # one that is not identified
        (document(HUMAN, MDM2="NCBIGene:999999999", TP53="HGNC:11998"), (1, 2, 1), (1, 2, 1)),  # not in the table
        (document(f"{MOUSE} So did NF-κB.", Trp53="MGI:98834"), (1, 1, 1), (1, 1, 1)),  # a family
    ],
)
def test_right_predicted_and_gold_genes(gold, genes, organism):
    counts = {row.measure: (row.right, row.predicted, row.gold) for row in protdex.score_genes([gold])}
    assert counts == {"genes": genes, "organism": organism}


def test_the_command_reads_pubtator_and_json_lines(run, write):
    rows = "1\t3\t8\thuman\tSpecies\t9606", "1\t26\t30\tMDM2\tGene\t4193(Tax:9606)", "1\t37\t41\tTP53\tGene\t7157;672"
    write("a.pubtator", "\n".join([f"1|t|{HUMAN}", "1|a|", *rows]))
    write("b.jsonl", json.dumps({"id": "2", "text": MOUSE, "spans": [[26, 31, ["HGNC:11998"]]]}))
    scores = run("evaluate", "genes", "a.pubtator", "b.jsonl").rows
    assert [(row["measure"], row["precision"], row["recall"], row["f1"]) for row in scores] == [
        ("genes", "100.0", "75.0", "85.71"),
        ("organism", "66.67", "50.0", "57.14"),
    ]


def test_gold_without_identifiers_is_refused(run, write):
    write("gold.jsonl", json.dumps({"id": "1", "text": MOUSE, "spans": [[26, 31]]}))
    assert "identifier of a known gene" in run("evaluate", "genes", "gold.jsonl", status=1).stderr
