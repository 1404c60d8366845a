import datetime
import shutil

import pytest
from long_article import SETTINGS

import protdex

CASES = [
    ("IFN-gamma", ["IFN-γ", "IFNγ", "IFN γ", "IFN-gamma", "IFNG"], ["IFN-α"]),
    ("IFNγ", ["IFN-γ", "IFN γ", "IFN-gamma", "IFN gamma"], ["IFN-α", "IFN"]),
    ("IFN γ", ["IFN-γ", "IFNγ", "IFNgamma"], ["IFNβ"]),
    ("IL-1beta", ["IL-1β", "IL1β", "IL‐1ß"], ["IL-1α", "IL-18"]),
    ("IκB", ["IkB", "IkappaB", "I kappa B"], []),
    ("NF-kB", ["NF-κB", "NFκB", "NF-kappaB-dependent", "NF-kappa B"], []),
    ("IL-2", ["IL2", "IL 2"], ["IL-21", "IL-2R"]),
    ("IL", ["IL"], ["IL-2"]),
    ("p53", ["p53-dependent", "anti-p53", "MDM2-p53", "TP53", "Trp53"], ["p53BP1", "p530", "p = 53"]),
    ("Cdc42", ["CDC42", "cdc42", "cdc-42", "Cdc42p"], ["Cdc4"]),
    (
        "p27Kip1",
        ["p27^Kip1", "p27(Kip1)"],
        ["Mice were killed at postnatal day 27 (P27), and pups at P27 were heavier."],
    ),
    ("ERK2", ["ERK1/2", "Erk1/2", "pERK1/2"], ["ERK1"]),
    ("CD4", ["CD3/4"], ["CD24", "CD34"]),
    ("IL-3", ["IL3"], ["IL-13"]),
    ("insulin", ["insulin"], ["insulin receptor"]),
    ("CAD", [], ["VE-Cad"]),
    ("Smad8", ["Smad1/5/8"], ["Smad2/3"]),
    ("ERK", ["pERK", "p-ERK"], ["PERK"]),
    ("PTEN", ["siPTEN", "Pten", "shPTEN"], []),
    ("ANK1", ["ANK1"], ["SHANK1"]),
    ("BRAF", ["BRAFV600E", "BRAF^V600E"], []),
    ("RAD52", ["rad52Δ", "Δrad52"], ["RAD51"]),
    ("histone H3", ["H3K27me3", "H3K9ac"], ["H4K20me1"]),
    ("actin", ["Actin", "actins", "F-actin"], ["actinin"]),
    ("Notch", ["Notch"], ["Notch1", "The recordings passed through a 50 Hz notch filter before we averaged them."]),
    ("WAS", ["WAS", "Mutations in WAS cause the syndrome."], ["It was there, and so was the other."]),
    ("TnT", ["TnT"], ["TNT"]),
    ("PKA", ["PKA"], ["pKa"]),
    (
        "IMPACT",
        ["The protein IMPACT binds GCN1 and inhibits the kinase GCN2, and IMPACT knockdown activates it."],
        ["This had a large impact on growth."],
    ),
    (
        "SDS",
        ["Serine dehydratase (SDS) is a liver enzyme, and SDS mRNA rose on fasting."],
        ["Samples were run on SDS-PAGE in 1% SDS."],
    ),
    ("CAT", ["The activities of superoxide dismutase (SOD) and catalase (CAT) fell."], ["The primer was GGA CAT TTC."]),
    ("MET", ["HGF activates the receptor tyrosine kinase MET."], ["The initiator Met-tRNA binds the ribosome."]),
]


def text_of(form):
    return form if form.endswith(".") else f"We measured the expression of {form} in these cells."


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(("query", "finds", "misses"), CASES, ids=[case[0] for case in CASES])
def test_search_and_lookup_share_the_rule(query, finds, misses, setting, index, write):
    forms = dict(enumerate(finds + misses))
    paths = [write(f"{number}.txt", setting(text_of(form))) for number, form in forms.items()]
    index.add(*paths)
    assert sorted(forms[int(hit.article)] for hit in index.search(query)) == sorted(finds)
    rows = protdex.look_up(paths, protdex.Dictionary([query]), variants=True)
    assert sorted(forms[int(row.article)] for row in rows) == sorted(finds)


@pytest.fixture
def library(index, write, jats):
    def article(name, year, results, methods="Nothing."):
        body = f"<sec><title>Results</title><p>{results}</p></sec><sec><title>Methods</title><p>{methods}</p></sec>"
        return write(f"{name}.xml", jats(body, year=year))

    index.add(
        article("both", 2010, "In human patients MDM2 binds the tumor protein p53, and TP53 is often mutated."),
        article("apart", 2015, "In mice the expression of Trp53 rose.", "We used an antibody against MDM2."),
        article(
            "methods",
            2020,
            "Apoptosis was seen in HeLa cells with Notch1 expression.",
            "We stained for p53 and for Notch.",
        ),
    )
    return index


def articles(index, name, **options):
    return sorted(hit.article for hit in index.search(name, **options))


@pytest.mark.parametrize("query", ["TP53", "p53", "HGNC:11998", "P04637", "tp53"])
def test_names_and_identifiers_reach_one_protein(library, query):
    search = library.ask(query)
    assert search.gene.symbol == "TP53"
    assert [(hit.article, hit.mentions) for hit in search.hits()] == [("both", 2), ("apart", 1), ("methods", 1)]
    assert {form.form for form in search.forms()} == {"tumor protein p53", "TP53", "Trp53", "p53"}


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"also": ["MDM2"]}, ["apart", "both"]),
        ({"also": ["MDM2"], "same_sentence": True}, ["both"]),
        ({"lacking": ["MDM2"]}, ["methods"]),
        ({"lacking": ["MDM2"], "same_sentence": True}, ["apart", "methods"]),
        ({"sections": ["results"]}, ["apart", "both"]),
        ({"from_year": 2012, "to_year": 2019}, ["apart"]),
        ({"species": ["mouse"]}, ["apart"]),
        ({"where": "apopto* OR antibody"}, ["apart", "methods"]),
        ({"where": "mutated", "same_sentence": True}, ["both"]),
        ({"without": ["Trp53", "stained for p53"]}, ["both"]),
        ({"only_forms": ["Trp53"]}, ["apart"]),
        ({"added_since": datetime.date(2020, 1, 1)}, ["apart", "both", "methods"]),
        ({"added_since": datetime.date(2999, 1, 1)}, []),
        ({"strict": True, "sections": ["methods"]}, ["methods"]),
    ],
)
def test_filters(library, options, wanted):
    assert articles(library, "p53", **options) == wanted


def test_family_adds_members(library):
    assert [hit.mentions for hit in library.search("Notch", family=True)] == [2]


def test_related_completions_and_suggestions(library):
    (partner,) = [row for row in protdex.related(library.ask("p53")) if row.name == "MDM2"]
    assert (partner.articles, partner.all_articles) == (1, 2)
    assert [text for text, marked in protdex.marked_parts(partner.sentences[0]) if marked][:1] == ["MDM2"]
    assert library.complete("md") == ["MDM2"]
    assert protdex.suggestions(library.ask("MMD2x")) == []
    assert protdex.suggestions(library.ask("MDN2"))[0] == "MDM2"


def test_set_aside_articles_are_counted(index, write):
    index.add(write("a.txt", "This had a large impact on growth."))
    assert (len(index.ask("IMPACT")), index.ask("IMPACT").set_aside, len(index.ask("IMPACT", strict=True))) == (0, 1, 1)


def test_a_definition_holds_in_its_own_article(index, write):
    index.add(
        write("a.txt", "We cloned leucine-rich repeat kinase 2 (LRepK2). The kinase LRepK2 phosphorylates p53."),
        write("b.txt", "The kinase LRepK2 phosphorylates p53."),
    )
    assert [(hit.article, hit.mentions) for hit in index.search("LRRK2")] == [("a", 3)]


def test_own_dictionary_gives_synonyms_and_identifiers(index, write):
    dictionary = protdex.Dictionary.load(write("d.tsv", "symbol\tsynonyms\tid\nQux1\tfoobarin|Baz22\tFB:1\n"))
    index.add(path := write("a.txt", "In flies, Baz-22 and foobarin are expressed."))
    assert [hit.mentions for hit in index.search("FB:1", dictionary=dictionary)] == [2]
    assert [row[4:6] for row in protdex.look_up(path, dictionary)] == [("Qux1", ("FB:1",))]


def test_damaged_caches_are_built_again(library, tmp_path):
    right = library.search("p53"), library.complete("m")
    caches = list(shutil.copytree(library.folder, tmp_path / "copy").glob("*.cache"))
    assert len(caches) == 2
    for path in caches:
        content = path.read_bytes()
        path.unlink()
        path.write_bytes(content[:-200] + bytes([1] * 200))
    again = protdex.Index(tmp_path / "copy")
    assert (again.search("p53"), again.complete("m")) == right


def test_gene_list_has_a_row_for_every_name(library, run):
    names = "p53", "BRCA1", "nosuchgene", "--index", library.folder
    rows = [(row["symbol"], row["articles"], row["status"]) for row in run("search", *names, "--summary").rows]
    assert rows == [("TP53", "3", "gene"), ("BRCA1", "0", "gene"), ("", "0", "unknown name")]
    assert run("search", *names, "--matrix").stdout.splitlines()[:3] == [
        "query\tboth\tapart\tmethods",
        "p53\t2\t1\t1",
        "BRCA1\t0\t0\t0",
    ]


@pytest.mark.parametrize(
    ("text", "name", "symbol", "identifier"),
    [
        ("In human cells p53 is stable.", "p53", "TP53", "HGNC:11998"),
        ("In mice p53 is stable.", "p53", "TP53", "MGI:98834"),
        ("In yeast the kinase Cdc42 is active.", "Cdc42", "CDC42", "SGD:S000004219"),
        ("The NF-κB subunit p65 enters the nucleus.", "p65", "RELA", "HGNC:9955"),
    ],
)
@pytest.mark.parametrize("find", [protdex.look_up, protdex.tag])
def test_article_chooses_the_gene(find, text, name, symbol, identifier):
    names = find(protdex.Article(text.encode(), "a"))
    for row in (next(row for row in rows if row.name == name) for rows in (names, names.mentions())):
        assert (row.symbol, row.identifiers[:1]) == (symbol, (identifier,) if identifier else ())


def test_plain_lookup_gives_no_gene_where_only_the_context_would_tell():
    article = protdex.Article(b"The protein synaptotagmin 1 (p65) binds calcium.", "a")
    symbols = [{row.name: row.symbol for row in find(article)}["p65"] for find in (protdex.tag, protdex.look_up)]
    assert symbols == ["SYT1", ""]


def test_a_protein_written_with_capitals_of_its_own_finds_its_gene(index, write):
    index.add(
        write("coli.txt", "In Escherichia coli the protein FtsZ forms a ring, and deleting the ftsZ gene is lethal."),
        write("mouse.txt", "In mice the NF-κB subunit RelB binds the protein TBP, and Relb mRNA rises."),
    )
    genes = [index.ask(name).gene for name in ("FtsZ", "RelB", "FoxM1", "TbpA", "white", "parkin")]
    assert [gene and gene.symbol for gene in genes] == ["ftsZ", "RELB", "FOXM1", None, "w", "PRKN"]


def test_a_tool_from_another_organism_is_found_in_the_chosen_one(index, write):
    index.add(write("a.txt", "In human HeLa cells we expressed the nuclease Cas9, and Cas9 then cut the TP53 gene."))
    assert [len(index.ask("Cas9", species=each)) for each in ("human", "mouse")] == [1, 0]
