"""Made-up articles for the pages, and a server for them."""

import subprocess
import sys
from contextlib import contextmanager

MARKUP = "<input autofocus onfocus=alert(1)>"
ESCAPED = MARKUP.replace("<", "&lt;")
FILLER = "<p>The samples were kept cold until we could weigh them, and each was then weighed twice.</p>" * 30
LONG = (
    f"<p>We began with an overview of the field.</p>{FILLER}<sec><title>Signalling</title>"
    "<p>In human neurons the kinase AKT1 raised dopamine release. It needed Ca<sup>2+</sup> ions, and ERK1/2 too.</p>"
    f"{FILLER}<p>Human AKT1 binds PTEN, and the protein kinase Akt1 is then active, as GFP showed.</p>"
    "<table-wrap><table><tr><th>Protein</th><th>Note</th><th>Level</th></tr>"
    f"<tr><td>PTEN</td><td/><td>high</td></tr></table></table-wrap>{FILLER}</sec>"
)
TEXTS = {
    "1000001": (2010, f"{ESCAPED} binding", f"In human cells MDM2 binds p53 {ESCAPED}, and TP53 is often mutated."),
    "1000002": (2015, "=1+1", "In mice the expression of Trp53 rose. This had a large impact on growth."),
    "1000003": (2020, "Staining", "We stained human cells for p53 and for Notch1."),
    "2000001": (2018, "A long study", LONG),
    "2000002": (2018, "Human CDH1 in tumours", "In human tumours the cadherin CDH1 is lost, and ERK is active."),
    "2000003": (2019, "Cyclins", "In budding yeast, Cdh1 targets the cyclin Clb2."),
    "2000004": (2019, "Signals", "Human interferon gamma and brain-derived neurotrophic factor were measured."),
}
# BAX is in them all, with BCL2 in every second and with a sentence on BID alone in every third.
TEXTS |= {
    str(3000000 + number): (
        2011 + number % 3,
        f"Study {number}" + " of BAX" * (number % 5 == 0),
        ("In mice, Bax" if number % 4 == 0 else "In human cells, BAX")
        + (" binds BCL2 and so causes apoptosis" if number % 2 else " rises after DNA damage, in senescence")
        + f" within {number + 2} hours."
        + " Quite apart from that, the protein BID was cleaved." * (number % 3 == 0),
    )
    for number in range(24)
}


def fill(index, folder):
    for pmid, (year, title, text) in TEXTS.items():
        front = f"<article-id pub-id-type='pmid'>{pmid}</article-id><pub-date><year>{year}</year></pub-date>"
        front += f"<article-id pub-id-type='doi'>10.5555/{pmid}#x</article-id>"
        front += f"<title-group><article-title>{title}</article-title></title-group>"
        body = text if text.startswith("<") else f"<p>{text}</p>"
        (folder / f"{pmid}.xml").write_text(
            f"<article><front><article-meta>{front}</article-meta></front>"
            f"<body><sec><title>Results</title>{body}</sec></body></article>"
        )
    for start in ("1", "[23]"):  # two segments
        index.add(*sorted(folder.glob(f"{start}*.xml")))
    return index


@contextmanager
def serving(index, *options):
    command = [sys.executable, "-m", "protdex", "serve", "--index", index.folder, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for line in server.stderr for word in line.split() if word.startswith("http://127.0.0.1:"))
        finally:
            server.terminate()
