import pytest

LEFT = ["the left column starts here and", "goes on over several more lines", "until it reaches the insulin"]
RIGHT = ["receptor in the second column,", "where these sentences are ended", "after the very last words here."]


def column(lines, x=50, y=650, size=10):
    return [(x, y - 12 * number, size, line) for number, line in enumerate(lines)]


def test_hyphens_at_line_ends(article, make_pdf):
    lines = [
        "we saw that active NF-",
        "κB drives the trans-",
        "duction of an insulin-",
        "induced rise of the IL-",
        "6 level",
    ]
    text = "we saw that active NF-κB drives the transduction of an insulin-induced rise of the IL-6 level\n"
    assert article("a.pdf", make_pdf(column(lines))).text == text


def test_the_articles_own_spelling_decides_a_hyphen(article, make_pdf):
    lines = ["where beta-catenin and beta-", "catenin are the same protein"]
    assert article("a.pdf", make_pdf(column(lines))).text.count("beta-catenin") == 2


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [3, 4, 5, 0, 1, 2], [0, 3, 1, 4, 2, 5]])
def test_columns_are_read_in_order_however_they_are_drawn(article, make_pdf, order):
    lines = column(LEFT, x=90) + column(RIGHT, x=310)
    assert article("a.pdf", make_pdf([lines[at] for at in order])).text == " ".join(LEFT + RIGHT) + "\n"


def test_a_raised_number_is_no_part_of_its_word(article, make_pdf):
    page = [(50, 650, 10, "We purified the Akt"), (164, 654, 6, "1"), (174, 650, 10, "and the Akt1 kinase.")]
    assert article("a.pdf", make_pdf(page)).text == "We purified the Akt^1 and the Akt1 kinase.\n"


def test_a_whole_article(article, make_pdf, paragraphs):
    references = ["1. Fos AB, Jun C: On Myc. J Made Up 2001,", "7:169-181.", "2. Myc D: On Max. J Made Up 2002, 8:1-9."]
    bodies = [
        [(50, 700, 16, "On the Akt kinase"), (50, 675, 7, "doi:10.1000/x1"), *column(["Results", *LEFT])],
        column(["receptor (Fos et al., 2001) in 2002.", "References", *references]),
        [],
        column(["Methods", "Cells were grown."]),
    ]
    pages = [[(50, 770, 8, f"Fos and Jun, page {number}"), *body] for number, body in enumerate(bodies)]
    found = article("a.pdf", make_pdf(*pages))
    assert (found.title, found.doi) == ("On the Akt kinase", "10.1000/x1")
    assert paragraphs(found)[2:] == [
        ("results", "Results"),
        ("results", " ".join(LEFT) + " receptor in 2002."),
        ("methods", "Methods"),
        ("methods", "Cells were grown."),
    ]
    assert found.pages == (0, found.utf8.index(b"receptor"), *[found.utf8.index(b"Methods")] * 2)


def test_references_without_a_heading(article, make_pdf):
    references = [f"{number}. Fos, A. B. On Myc. J. Made Up 7, 169-181 (2001)." for number in range(1, 9)]
    assert "Myc" not in article("a.pdf", make_pdf(column(LEFT * 8 + references))).text


def test_a_table_column_called_references_drops_nothing(article, make_pdf):
    assert "insulin" in article("a.pdf", make_pdf(column(["References", *LEFT]))).text


def test_problems_name_their_cause(cause, make_pdf):
    assert "OCR" in cause("a.pdf", make_pdf([], []))
    assert "cut short" in cause("a.pdf", make_pdf(column(LEFT))[:-200])
    key = b"<" + b"ab" * 32 + b">"
    lock = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O%b/U%b>>" % (key, key)
    assert "password" in cause("a.pdf", make_pdf(column(LEFT), trailer=lock))
