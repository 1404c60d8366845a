import json

import pytest

from protdex.indexer.article import Article

PUBMED = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>123</PMID><Article><Journal><JournalIssue><PubDate>
<MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue><Title>Made Up</Title></Journal>
<ArticleTitle>On p27<sup>Kip1</sup></ArticleTitle><Abstract><AbstractText Label="AIMS">Find <i>Akt</i>.</AbstractText>
<AbstractText>Found.</AbstractText></Abstract></Article><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/x</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList></Reference>
</ReferenceList>
</PubmedData></PubmedArticle></PubmedArticleSet>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>On Akt</title></titleStmt>
<publicationStmt><date when="2020-01-02"/></publicationStmt><sourceDesc><biblStruct><idno type="DOI">10.1000/x</idno>
</biblStruct></sourceDesc></fileDesc></teiHeader><text><body><div><head>Methods</head></div><div><head>Cells</head>
<p><s>They grew <ref type="bibr">(Fos, 2001)</ref>.</s><s>They died.</s></p></div><figure><figDesc>Blots.</figDesc>
</figure></body><back><listBibl><biblStruct>Jun</biblStruct></listBibl></back></text></TEI>"""


def test_pubmed_xml(article):
    found = article("a.xml", PUBMED)
    assert found.text == "On p27^Kip1\n\nAIMS\n\nFind Akt.\n\nFound.\n"
    assert (found.pmid, found.pmcid, found.doi, found.year, found.journal) == ("123", "", "10.1000/x", 1998, "Made Up")
    assert not found.full_text


def test_tei(article, paragraphs):
    found = article("a.xml", TEI)
    assert (found.doi, found.year) == ("10.1000/x", 2020)
    methods = [("methods", text) for text in ("Methods", "Cells", "They grew. They died.")]
    assert paragraphs(found) == [("title", "On Akt"), *methods, ("caption", "Blots.")]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_medline(read, newline):
    lines = ["", "PMID- 1", "DP  - 2019 Mar", "TI  - The insulin ", "      receptor.", "AD  - Fos Institute,"]
    lines += ["      Jun Street", "AB  - It binds.", "AID - S1 [pii]", "AID - 10.1000/x [doi]", ""]
    first, second = read("a.txt", newline.join([*lines, "PMC - PMC7", "PMID- 2", "TI  - Akt"]))
    assert (first.text, first.doi, first.year) == ("The insulin receptor.\n\nIt binds.\n", "10.1000/x", 2019)
    assert (second.text, second.pmid, second.pmcid) == ("Akt\n", "2", "PMC7")


def test_pubtator_keeps_its_offsets(read):
    first, second = read(
        "a.txt", "123456|t|On NF-κB\r\n123456|a|Akt|Ras\r\n123456\t9\t12\tAkt\tGene\r\n\r\n7|t|Myc\r\n"
    )
    assert (first.pmid, first.text[9:12], first.outline) == ("123456", "Akt", ((0, "title"), (10, "abstract")))
    assert (second.id, second.pmid) == ("7", "")


def test_bioc_keeps_its_offsets_and_drops_references(article):
    passages = [
        {"offset": 0, "text": "On NF-κB", "infons": {"type": "front", "article-id_pmc": "456789"}},
        {"offset": 9, "text": "Fos", "infons": {"section_type": "REF"}},
        {"offset": 20, "sentences": [{"offset": 20, "text": "Akt\nbinds."}], "infons": {"section_type": "RESULTS"}},
    ]
    found = article("a.json", json.dumps([{"documents": [{"id": "456789", "passages": passages}]}]))
    assert (found.id, found.title, found.text[20:30]) == ("PMC456789", "On NF-κB", "Akt binds.")
    assert "Fos" not in found.text
    assert found.outline == ((0, "title"), (21, "results"))


def test_a_bioc_offset_is_bounded(cause):
    assert "15 MB" in cause("a.json", json.dumps({"id": "a", "passages": [{"offset": 10**12, "text": "p53"}]}))


def test_a_bad_json_line_costs_no_other(read):
    lines = [
        '{"id": 123456, "text": "p53\\r\\n"}',
        '{"id": "b", "te',
        '{"id": "c"}',
        '{"id": "PMC4", "text": "\\ud800"}',
    ]
    first, broken, textless, last = read("a.jsonl", "\n".join(lines))
    assert (first.id, first.pmid, first.text) == ("123456", "", "p53\r\n")
    assert "line 2" in broken.cause
    assert 'line 3 has no "text"' in textless.cause
    assert (last.pmcid, last.text) == ("PMC4", "?")


def jats(text):
    return f"<article><body><p>{text}</p></body></article>\n"


def outcomes(found):
    return [each.text.strip() if isinstance(each, Article) else None for each in found]


def test_a_bad_xml_record_costs_no_other(read):
    found = read("a.xml", f"<articles>\n{jats('a')}{jats('<b>')}{jats('c')}</articles>")
    assert outcomes(found) == ["a", None, "c"]
    assert "line 3" in found[1].cause


@pytest.mark.parametrize("end", ["", "<arti", "<article><body>"])
def test_a_collection_that_breaks_off_says_so(read, end):
    assert outcomes(read("a.xml", f"<articles>{jats('a')}{end}")) == ["a", None]


def test_files_joined_end_to_end(read):
    assert outcomes(read("a.xml", "".join('<?xml version="1.0"?>\n' + jats(text) for text in "ab"))) == ["a", "b"]
    assert [found.pmid for found in read("a.xml", PUBMED * 2)] == ["123", "123"]
