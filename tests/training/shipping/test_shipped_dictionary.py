import pytest

import protdex
from protdex.lookup.genes.table import GeneEntry, Source
from protdex.lookup.stored.opening import index_mentions
from protdex.training.mining.votes import Votes
from protdex.training.shipping.dictionary import class_names, dictionary_names, respellings


def found(text):
    return [row.text for row in protdex.look_up(protdex.Article(text.encode(), "a")).mentions()]


@pytest.mark.parametrize(
    "name",
    ["phoP", "DnaK", "mgtC", "Cdc42p", "unc-86", "DAF-16", "Ubx", "AT1G65480", "IKKalpha", "APP", "insulin", "actin"],
)
def test_distinctive_names_of_any_organism_are_found(name):
    assert found(f"We studied {name} here.") == [name]


def test_everyday_words_classes_and_diseases_are_not():
    assert not found("Keep calm and chat about tax. Tax is a matter for Marco, and THE END WAS NOT SET.")
    assert not found("A ligase, a phosphatase, proteases and a growth factor in retinoblastoma.")


def gene(*names, taxon="9606"):
    return GeneEntry(dict.fromkeys(names, Source.ALIAS), [], taxon)


def test_a_class_is_an_ending_of_many_unlike_names():
    genes = [gene(f"{word} zorkase", f"{word} quuxin") for word in "abcdefghi"] + [gene("a blipase")]
    assert class_names(genes) == {"zorkase", "zorkases"}


def test_respellings():
    assert {"phoP", "PhoP"} == set(respellings("phoP"))
    assert {"IL-1beta", "IL-1-β"} <= set(respellings("IL-1β"))
    assert set(respellings("Cdc42p")) == {"Cdc42p"}


def test_a_spelling_needs_more_votes_the_more_else_it_could_be(index, write, tmp_path):
    write("tables/english_words.txt", "Zorba\n")
    (swissprot := tmp_path / "tables/organisms").mkdir()
    (swissprot / "swissprot_all_genes.tsv.gz").write_text("gene\tsynonyms\nzrkA\tzrkB calm\n")
    index.add(*(write(f"{n}.txt", f"The bus to QUUX7 station leaves at {n}, says the timetable.") for n in range(5)))
    index.correct("QUUX7", "none")
    mentions = index_mentions(
        index.snapshot(), protdex.Dictionary.shipped().genes, index.corrections(), protdex.Workers()
    )
    genes = [gene("ZRK1", "ZRK", "QXZ", "Zorba", "chat", "QUUX7")]
    votes = {name: Votes(name, by_tagger=count) for name, count in {"QXZ": 5, "ZRK": 1, "Zorba": 5, "chat": 99}.items()}
    names = set(dictionary_names(genes, tmp_path / "tables", votes, mentions))
    assert names == {"ZRK1", "Zrk1", "Quux7", "QXZ", "zrkA", "ZrkA", "zrkB", "ZrkB"}
