import pytest

from protdex.lookup.output.inline import inline


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ca^2+-dependent", "Ca[2+]-dependent"),
        ("Trp53^−/− and Pten^fl/fl mice", "Trp53[−/−] and Pten[fl/fl] mice"),
        ("Ter119^+/CD71^low", "Ter119[+]/CD71[low]"),
        ("[γ-^32P]ATP at 5 s^−1.", "[γ-[32]P]ATP at 5 s[−1]."),
        ("BRAF^V600E; CreER^T2-expressing", "BRAF[V600E]; CreER[T2]-expressing"),
        ("a ^ b <i>", "a ^ b &lt;i&gt;"),
    ],
)
def test_superscripts_are_raised(text, shown):
    assert str(inline(text)).replace("<sup>", "[").replace("</sup>", "]") == shown


def test_marks_and_superscripts_nest():
    marks = [(10, 18, "<mark>"), (26, 29, "<mark>")]
    assert inline("p27^Kip1, ROSA2^tdT", marks, 10) == (
        "<mark>p27<sup>Kip1</sup></mark>, ROSA2<mark><sup>tdT</sup></mark>"
    )
