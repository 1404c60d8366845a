"""Which gene a name is taken for. `tag`, `search` and `lookup --variants` must all agree."""

import re

import pytest
from long_article import SETTINGS

import protdex

# A text, the genes that it has, and genes that it has not. Each is a symbol or an identifier.
CASES = [
    ("Patients underwent transarterial chemoembolization (TACE). TACE was repeated monthly.", [], ["ADAM17"]),
    ("The estimated glomerular filtration rate (eGFR) fell, and a low eGFR predicted death.", [], ["EGFR"]),
    ("The negative elongation factor (NELF) pauses the polymerase.", [], ["NSMF", "NELFE"]),
    ("Ataxia telangiectasia mutated (ATM) is a kinase.", ["ATM"], []),
    ("Acyl-CoA:cholesterol acyltransferase 1 (ACAT1) esterifies cholesterol.", [], ["ACAT1"]),
    ("The phosphatase and tensin homolog protein (PTEN) was lost.", ["PTEN"], []),
    ("Each ribosomal protein was present.", [], ["PTEN"]),
    ("Blots were probed for β-actin.", ["ACTB"], []),
    ("Aggregates of α-synuclein formed.", ["SNCA"], []),
    ("Uptake required megalin.", ["LRP2"], []),
    ("Cytosolic DNA activates cGAS.", ["CGAS"], []),
    ("The corepressor KAP1 silences retroelements.", ["TRIM28"], []),
    ("Patients lacked factor VIII.", ["F8"], []),
    ("The LDL receptor was degraded.", ["LDLR"], []),
    ("Drp1 drives mitochondrial fission with Mff and Fis1.", ["DNM1L"], ["UTRN"]),
    ("Spectra were recorded in methanol-d4.", [], ["CGAS"]),
    ("The allele has a floxed STOP cassette.", [], ["MAP6"]),
    ("Cells expressed the fluorescent protein RFP.", [], ["TRIM27"]),
    ("We stained the β3 subunit of the GABAA receptor.", [], ["BHLHE22"]),
    ("Virus was packaged with psPAX2.", [], ["KIF1C", "PAX2"]),
    ("Peptides were eluted in 50 μL 1% TFA.", [], ["MUL1"]),
    ("The hybrids came from D. simulans.", [], ["MUL1"]),
    ("We added tert-butyl hydroperoxide.", [], ["TERT"]),
    ("Sections were stained with anti-CD34.", ["CD34"], ["CD4"]),
    ("Mdm12-GFP formed puncta.", [], ["MDM2"]),
    ("Serum insulin-like growth factor 1 rose.", ["IGF1"], ["INS"]),
    ("The IGF-I receptor was phosphorylated.", ["IGF1R"], ["IGF1"]),
    ("The drug blocks the MDM2-p53 interaction.", ["MDM2", "TP53"], []),
    ("Serum activated ERK1/2.", ["MAPK3", "MAPK1"], []),
    ("The calcium channel Cav2.3 opens.", [], ["CAV2"]),
    ("Cells were given siCtrl or siPTEN.", ["PTEN"], ["CTRL"]),
    ("The drug binds several GPCRs.", ["FPLX:GPCR"], ["MRGPRX1", "ADRA1A"]),
    ("This G protein-coupled receptor (GPCR) binds the drug.", ["FPLX:GPCR"], ["MRGPRX1"]),
    ("The bait had a streptavidin binding peptide (SBP), and the SBP tag was cleaved.", [], ["HP"]),
    ("The catalytic subunit presenilin and the GTPase Rab3 were found in human cells.", [], ["PSEN2", "RAB3C"]),
    ("In mice, mitochondrial (mt) genes were induced.", [], ["GFM1"]),
    ("We cultured SPC-A1 cells.", [], ["ATP2C1"]),
    ("The data are at https://example.org/SRC/MET/index for all.", [], ["SRC", "MET"]),
    ("The program is at example.org/SRC/MET/index for all.", [], ["SRC", "MET"]),
    ("This was seen before (Ness et al., 2004).", [], ["NES"]),
    ("Influenza A virus NS1 protein blocks RIG-I in human cells.", ["RIGI"], ["PTPN11", "IVNS1ABP"]),
    ("Tomato fruit expressed ACO1 and PIN1.", [], ["HGNC:117", "HGNC:8988"]),
    ("In budding yeast, Cdh1 targets Clb2. The pathway is conserved in humans.", ["SGD:S000002971"], ["HGNC:1748"]),
    (
        "In Drosophila, Yorkie activates Diap1. Mouse anti-Diap1 was used.",
        ["FlyBase:FBgn0034970", "FlyBase:FBgn0260635"],
        ["DIAPH1"],
    ),
    ("In Drosophila, mutations in the period gene lengthen the rhythm.", ["FlyBase:FBgn0003068"], []),
    ("Drosophila embryos that are mutant for hedgehog lack naked cuticle.", ["FlyBase:FBgn0004644"], []),
    ("The flies carried a mutation in the white gene.", ["FlyBase:FBgn0003996"], []),
    (
        "For a long period a hedgehog slept by the white wall.",
        [],
        ["FlyBase:FBgn0003068", "FlyBase:FBgn0004644", "FlyBase:FBgn0003996"],
    ),
    (
        "Drosophila were kept under white light for a period of two days.",
        [],
        ["FlyBase:FBgn0003068", "FlyBase:FBgn0003996"],
    ),
]


@pytest.fixture(scope="module", params=SETTINGS)
def articles(request):
    return [protdex.Article(request.param(text).encode(), str(number)) for number, (text, *_) in enumerate(CASES)]


@pytest.fixture(scope="module")
def indexed(articles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for article in articles:
        (folder / f"{article.id}.txt").write_bytes(article.utf8)
    index = protdex.Index(tmp_path_factory.mktemp("index"))
    index.add(folder)
    return index


def genes_of(rows):
    return {each for row in rows for each in (row.symbol, *row.identifiers)}


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0][:40] for case in CASES])
def test_the_right_gene(number, articles, indexed):
    _, right, wrong = CASES[number]
    for rows in (protdex.tag(articles[number]), protdex.look_up(articles[number], variants=True)):
        assert genes_of(rows) & {*right, *wrong} == set(right)
    hits = {gene: [hit for hit in indexed.search(gene) if hit.article == str(number)] for gene in (*right, *wrong)}
    assert [gene for gene, its in hits.items() if its and (":" not in gene or gene in its[0].identifiers)] == right


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("text", [case[0] for case in CASES if re.search("TACE|eGFR|SPC-A1|https|et al", case[0])])
def test_what_is_no_protein_gives_no_row(text, setting):
    assert list(protdex.tag(protdex.Article(setting(text).encode(), "a"))) == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_protein_that_is_not_the_listed_gene_keeps_its_row(setting):
    assert "NELF" in [row.name for row in protdex.tag(protdex.Article(setting(CASES[2][0]).encode(), "a"))]


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("name", ["Sox9", "Wnt5", "Pax6"])
def test_a_name_does_not_go_on_after_a_comma(name, setting):
    text = setting(f"Zebrafish embryos expressed {name}, a protein that patterns them.")
    names = [row.name for row in protdex.tag(protdex.Article(text.encode(), "a"))]
    assert [each for each in names if each.startswith(name)] == [name]


@pytest.mark.parametrize("setting", SETTINGS)
def test_plain_english_gives_no_rows(setting):
    article = protdex.Article(setting("Staff stayed calm, and a chat about income tax proved fruitless.").encode(), "a")
    assert [*protdex.look_up(article), *protdex.look_up(article, variants=True), *protdex.tag(article)] == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_only_its_own_part_of_a_compound_is_marked(setting, index, write):
    index.add(write("a.txt", setting("Ska1-GFP moved to kinetochores.")))
    (sentence,) = index.ask("GFP").sentences()
    assert [text for text, marked in protdex.marked_parts(sentence) if marked] == ["GFP"]


@pytest.mark.parametrize(
    ("query", "species", "identifier"),
    [
        ("per", "fly", "FlyBase:FBgn0003068"),
        ("fgf8a", (), "ZFIN:ZDB-GENE-990415-72"),
        ("Cdh1", "yeast", "SGD:S000002971"),
        ("CDH1", (), "HGNC:1748"),
        ("p53", "10090", "MGI:98834"),
        ("recA", "E. coli", "NCBIGene:947170"),
        ("Akt", (), "FPLX:AKT"),
        ("CDK1", "S. cerevisiae", "SGD:S000000364"),
        ("YBR160W", (), "SGD:S000000364"),
        ("ENSG00000141510.18", (), "HGNC:11998"),
        ("MALAT1", (), "HGNC:29665"),
    ],
)
def test_what_a_query_stands_for(query, species, identifier, indexed):
    assert identifier in indexed.ask(query, species=species).gene.identifiers


@pytest.mark.parametrize(
    ("query", "species", "human", "is_ortholog"),
    [
        ("exo1", "fission yeast", "EXO1", True),
        ("ddi-1", "worm", "DDI1", True),
        ("gpx-2", "worm", "GPX2", False),
        ("pros", "fly", "PROS1", False),
        ("RPS10-NUDT3", (), "RPS10", False),
    ],
)
def test_a_shared_symbol_makes_an_ortholog_only_with_other_signs(query, species, human, is_ortholog, indexed):
    assert (
        indexed.ask(query, species=species).batch.groups[1] == indexed.ask(human).batch.groups[1]
    ).all() == is_ortholog


def test_a_sentence_may_be_about_another_organism_than_its_article():
    about_people = "The human patients rested. Each human donor gave blood. We thank the patients.\n\n" * 30
    others = "In budding yeast, Cdh1 targets Clb2. It does so in humans.\n\nTomato fruit expressed PIN1.\n\n"
    text = about_people + others + about_people
    taxa = {row.name: row.taxon for row in protdex.tag(protdex.Article(text.encode(), "a"))}
    assert (taxa["Cdh1"], taxa["Clb2"]) == ("4932", "4932")
    assert taxa["PIN1"] != "9606"


def test_species_sets_the_organism_in_tag(run, write):
    rows = run("tag", write("a.txt", "The kinase Cdk1 is active."), "--species", "Drosophila").rows
    assert [(row["identifiers"].split("|")[0], row["taxon"]) for row in rows] == [("FlyBase:FBgn0004106", "7227")]
    assert "griffin" in run("tag", "a.txt", "--species", "griffin", status=1).stderr
