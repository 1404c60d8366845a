"""The benchmarks' inputs, made from ../shared/data in a work folder outside the checkout and kept for the next run."""

import os
import random
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl

import protdex
from protdex.lookup.genes.organisms import HUMAN
from protdex.lookup.genes.table import GeneTable, Product

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[1] / "shared" / "data"
WORK = Path(os.environ.get("PROTDEX_BENCHMARKS") or Path(tempfile.gettempdir(), "protdex-benchmarks"))


def made(name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder in the work folder, which is there only if `make` finished."""
    path, partial = WORK / name, WORK / f"partial-{os.getpid()}-{name}"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        make(partial)
        partial.rename(path)
    return path


def jats() -> Path:
    def unpack(folder: Path) -> None:
        for archive in sorted((DATA / "corpus").glob("*.tar.xz")):
            with tarfile.open(archive) as members:
                members.extractall(folder, filter="data")

    return made("jats", unpack)


def texts() -> Path:
    def convert(folder: Path) -> None:
        folder.mkdir()
        for article in protdex.read(jats()):
            (folder / f"{Path(article.source).stem}.txt").write_bytes(article.utf8)

    return made("txt", convert)


def large_dictionary() -> Path:
    """A seeded 260,000 of the names in the gene databases' downloads.

    Names under four characters are left out: they match inside many words, which slows the peer and not us.
    """

    def gather(path: Path) -> None:
        downloads = DATA / "downloads"
        names = protdex.Dictionary.load(
            *sorted(downloads.glob("*.gene_info.gz")), downloads / "swissprot_names.tsv.gz"
        ).names
        drawn = random.Random(1).sample(sorted({name for name in names if len(name) > 3}), 260_000)
        path.write_text("".join(f"{name}\n" for name in sorted(drawn)), "utf-8")

    return made("names.txt", gather)


def tagged_index() -> Path:
    return made("tagged-index", lambda folder: protdex.Index(folder).add(jats()))


def gene_lists() -> list[Path]:
    """Screens of a seeded 2,000 human genes and of the 2,000 in most PubMed articles, and a plain list of them all."""
    table, rng = GeneTable.shipped(), random.Random(1)
    genes = np.flatnonzero((table.organisms == HUMAN) & (table.products == Product.PROTEIN))
    symbols = table.own_symbols(genes[np.argsort(-table.articles[genes].astype(int), kind="stable")])

    def screen(chosen):
        book = openpyxl.Workbook()
        for row in [("gene", "log2FC", "padj"), *((each, rng.gauss(0, 2), rng.random() ** 9) for each in chosen)]:
            book.active.append(row)
        return book.save

    return [
        made("drawn.xlsx", screen(rng.sample(symbols, 2000))),
        made("studied.xlsx", screen(symbols[:2000])),
        made("human.txt", lambda path: path.write_text("\n".join(symbols), "utf-8")),
    ]
