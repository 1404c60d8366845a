import io
from pathlib import Path

import pytest
from bioc import biocjson, biocxml, brat, pubtator, validate
from selectolax.lexbor import LexborHTMLParser
from seqeval.metrics.sequence_labeling import get_entities

import protdex

NAMES = "p53", "MDM2", "cyclin D1", "D1", "NF-κB"
TEXTS = {
    "one/a.txt": "A 𝛼 title on p53  \r\n\r\n"
    "Then <b>MDM2</b> & \x01\x0c cyclin\r\nD1 rose.\tSo did\u2028NF-κB 🧬 and p53.\r\n",
    "one/none.txt": "Nothing is named here.",
    "two/A.txt": "cyclin\nD1 comes first\rand then p53",
    "three/a.txt": "\n\nMDM2 is |t| alone.\n",
}
LABELS = ["a", "none", "A-2", "a-3"]


@pytest.fixture
def arguments(write):
    """Overlapping names, in files with awkward characters and one id between them."""
    paths = [write(name, text) for name, text in TEXTS.items()]
    return "lookup", *paths, "--dictionary", write("names.txt", "\n".join(NAMES)), "--overlapping"


@pytest.fixture
def wanted(run, arguments):
    rows = run(*arguments, "--mentions").rows
    spans = [
        [(int(row["start"]), int(row["end"])) for row in rows if row["source"].endswith(str(Path(n)))] for n in TEXTS
    ]
    assert list(map(len, spans)) == [6, 0, 3, 1]
    return dict(zip(LABELS, spans, strict=True))


def outermost(spans):
    return [one for one in spans if not any(a <= one[0] and one[1] <= b and (a, b) != one for a, b in spans)]


def original(label, start, end):
    return list(TEXTS.values())[LABELS.index(label)][start:end]


@pytest.mark.parametrize(("format", "reader"), [("bioc-xml", biocxml), ("bioc-json", biocjson)])
def test_bioc(run, arguments, wanted, format, reader):
    run(*arguments, "--format", format, "-o", "out")
    with Path("out").open(encoding="utf-8") as file:
        collection = reader.load(file)
    validate(collection)
    found = {document.id: [] for document in collection.documents}
    for document in collection.documents:
        for passage in document.passages:
            for each in passage.annotations:
                start, end = each.total_span.offset, each.total_span.end
                assert passage.text[start - passage.offset : end - passage.offset] == each.text
                assert each.text == original(document.id, start, end)
                found[document.id].append((start, end))
    assert found == wanted


def test_pubtator(run, arguments, wanted):
    documents = pubtator.loads(run(*arguments, "--format", "pubtator").stdout)
    assert {each.pmid: [(a.start, a.end) for a in each.annotations] for each in documents} == wanted
    for document in documents:
        for each in document.annotations:
            assert f"{document.title} {document.abstract}"[each.start : each.end] == each.text
            assert each.text.split() == original(document.pmid, each.start, each.end).split()
            assert (each.type, each.id) == ("Gene", "-")


def test_brat(run, arguments, wanted):
    run(*arguments, "--format", "brat", "-o", "out")
    for label, spans in wanted.items():
        text = Path(f"out/{label}.txt").read_text(encoding="utf-8")
        entities = brat.loads_ann(Path(f"out/{label}.ann").read_text(encoding="utf-8")).entities
        assert [each.total_span for each in entities] == spans
        for each in entities:
            assert " ".join(text[part.begin : part.end] for part in sorted(each.locations)) == each.text
            assert each.text in NAMES


def test_brat_needs_a_new_folder_and_stays_inside_it(run, write):
    path = write("in/records.jsonl", '{"id": "../../up", "text": "In human cells p53 is stable."}')
    assert "-o DIR" in run("lookup", path, "--format", "brat", status=2).stderr
    assert "not empty" in run("lookup", path, "--format", "brat", "-o", "in", status=1).stderr
    assert "is a folder" in run("lookup", path, "-o", "in", status=2).stderr
    run("tag", path, "--format", "brat", "-o", "out")
    assert sorted(each.name for each in Path("out").iterdir()) == ["_._.._up.ann", "_._.._up.txt", "annotation.conf"]
    assert "HGNC:11998" in Path("out/_._.._up.ann").read_text()


def iob2_documents(output):
    for document in output.split("-DOCSTART-\t")[1:]:
        head, *lines = document.split("\n")
        yield head.split("\t")[0], [line.split("\t") for line in lines if line]


def test_iob2(run, arguments, wanted):
    found = {}
    for label, rows in iob2_documents(run(*arguments, "--format", "iob2").stdout):
        assert [original(label, int(start), int(end)) for _, start, end, _ in rows] == [row[0] for row in rows]
        found[label] = [(int(rows[a][1]), int(rows[b][2])) for _, a, b in get_entities([row[3] for row in rows])]
    assert found == {label: outermost(spans) for label, spans in wanted.items()}


def test_iob2_cuts_a_word_at_a_name(run):
    output = run("tag", "--format", "iob2", input="The p53-dependent arrest needs MDM2.").stdout
    ((_, rows),) = iob2_documents(output)
    assert [(row[0], row[3]) for row in rows[1:3]] == [("p53", "B-protein"), ("-dependent", "O")]


def test_html_is_one_file_in_which_markup_stays_text(run, arguments, wanted):
    run(*arguments, "-o", "out.html")
    page = LexborHTMLParser(Path("out.html").read_bytes())
    marks = [[each.text().split() for each in article.css("mark")] for article in page.css("article")]
    assert marks == [[original(label, *span).split() for span in outermost(its)] for label, its in wanted.items()]
    assert "<b>MDM2</b> &" in page.body.text()
    assert (page.css(".text b, link, [src]"), len(page.css("script"))) == ([], 1)
    assert all(page.css(each.attributes["href"]) for each in page.css("a.name"))


def test_pubtator_and_bioc_input_keep_their_offsets(run, write):
    record = "1234567|t|On human p53\n1234567|a|It binds MDM2.\n"
    output = run("lookup", write("in.pubtator", record), "--format", "pubtator").stdout
    assert output.startswith(record)
    assert [(each.start, each.text) for each in pubtator.loads(output)[0].annotations] == [(9, "p53"), (22, "MDM2")]
    given = [(5, "On p53"), (11, " It binds MDM2."), (90, "So does ATM.")]
    passages = "".join(f"<passage><offset>{at}</offset><text>{text}</text></passage>" for at, text in given)
    path = write("in.xml", f"<collection><document><id>d</id>{passages}</document></collection>")
    (document,) = biocjson.loads(run("lookup", path, "--format", "bioc-json").stdout).documents
    assert [(each.offset, each.text) for each in document.passages] == given
    assert document.passages[1].annotations[0].total_span.offset == 21


def test_no_articles_and_unknown_format():
    for format, reader in ("bioc-xml", biocxml), ("bioc-json", biocjson):
        protdex.write_annotated([], file := io.BytesIO(), format)
        assert reader.load(io.BytesIO(file.getvalue())).documents == []
    with pytest.raises(protdex.ProtdexError, match="bioc-xml"):
        protdex.write_annotated([], io.BytesIO(), "docx")
