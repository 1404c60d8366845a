import pytest

import protdex


def mentions(names, text, **options):
    return list(protdex.look_up(protdex.Article(text.encode(), "a"), protdex.Dictionary(names), **options).mentions())


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("A B-C", "A,B-C and A#B-C", 2),
        ("A B-C", "A B,C", 0),
        ("PKC-zeta lambda", "PKC-zeta/lambda", 1),
        ("TnT", "TNT", 0),
        ("human topoisomerase II", "human TOPOISOMERASE II", 1),
        ("human topoisomerase II", "Human topoisomerase II", 0),
        ("leptin", "LEPTIN", 1),
        ("insulin receptor", "insulin receptors", 0),
        ("p53", "It binds p53. (p53) p53- and p21-dependent", 3),
        ("p53", "p53-dependent", 0),
        ("Pten", "Pten−/− mice and Pten+/-", 2),
        ("STAT3", "JAK2/STAT3", 1),
        ("PKC", "PKCδ", 0),
        ("Akt1", "Akt¹", 0),
        ("protein kinase A", "protein kinase C", 0),
        ("Na+/K+-ATPase", "The Na+/K+-ATPase, not K or Na ATPase", 1),
        ("NOT", "CCR4 NOT p53", 1),
        ("p53*", "p53 and p53BP1", 1),
        ("insulin receptor", "insulin\nreceptor", 1),
        ("insulin receptor", "About insulin\n\nReceptor levels", 0),
    ],
)
def test_search_and_lookup_share_the_rule(name, text, count, index, write):
    index.add(write("a.txt", text))
    assert sum(hit.mentions for hit in index.search(name, strict=True)) == count
    assert len(mentions([name], text)) == count


def test_offsets_count_code_points_and_text_is_as_written():
    assert [each[1:5] for each in mentions(["IL-6"], "TNF-α and IL‐6")] == [(10, 14, "IL‐6", "IL-6")]
    assert [each[1:3] for each in mentions(["p53"], "İzmir group studied p53")] == [(20, 23)]


def test_leftmost_longest_wins_unless_overlapping():
    names, text = ["cyclin", "cyclin D1", "cyclin E", "D1 and"], "cyclin D1 and cyclin E"
    assert [each.name for each in mentions(names, text)] == ["cyclin D1", "cyclin E"]
    assert len(mentions(names, text, overlapping=True)) == 5


def test_search_counts_overlapping_occurrences_and_cuts_nothing_short(index, write):
    index.add(*(write(f"{n}.txt", f"a a a {n}") for n in range(25)))
    assert [hit.mentions for hit in index.search("a a", strict=True)] == [2] * 25


def test_unreadable_input_raises_after_the_rest(write):
    rows = iter(protdex.look_up([write("bad.xml", "<article><p>"), write("good.txt", "MDM2")]))
    assert next(rows).name == "MDM2"
    with pytest.raises(protdex.ProtdexError, match=r"bad\.xml"):
        next(rows)
