import pytest

import protdex
from protdex.indexer.segments.segment import Segment

FIRST = "TY  - JOUR\nTI  - MDM2 in cells\nAU  - Fös, Ann\nAU  - Myc Consortium,\nPY  - 2019\nT2  - J Made Up\n"
FIRST += "DO  - 10.5555/a\nPMID  - 101\nER  - \n"
SECOND = "TY  - JOUR\nTI  - Human MDM2 binds p53, and MDM2 rises\nAU  - Jun, Bo\nPY  - 2021\nPMID  - 102\nER  - \n"
CITATIONS = [
    (2021, "", ("Jun, Bo",), "", "102"),
    (2019, "J Made Up", ("Fös, Ann", "Myc Consortium"), "10.5555/a", "101"),
    (None, "", (), "", ""),
]


@pytest.fixture
def library(index, write):
    index.add(write("a.ris", FIRST + SECOND), tag=False)
    index.add(write("notes.txt", "The human MDM2 protein was purified."), tag=False)
    return index


def test_hits_have_citations_without_any_text_being_read(library, monkeypatch):
    library.prepare()
    monkeypatch.delattr(Segment, "articles")
    assert [hit[7:-1] for hit in library.search("p53", strict=True)] == CITATIONS[:1]
    for strict in (False, True):
        found = library.search("MDM2", strict=strict)
        assert [hit[7:-1] for hit in found] == CITATIONS
        assert found[0].taxon == ("" if strict else "9606")
    assert protdex.Hit._fields[7:] == ("year", "journal", "authors", "doi", "pmid", "role")


def test_a_later_commit_has_its_own_citations(library, write):
    assert library.search("MDM2", strict=True)[1].year == 2019
    library.add(write("a.ris", FIRST.replace("2019", "2018")), tag=False)
    assert {hit.article: hit.year for hit in library.search("MDM2", strict=True)} == {"101": 2018, "notes": None}
