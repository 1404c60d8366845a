"""The templates of pages and workbooks."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from protdex.lookup.output.inline import inline, sentence
from protdex.lookup.output.labels import file_name
from protdex.lookup.output.links import article_links, gene_links, hit_link
from protdex.lookup.rows import counted

TEMPLATES = Path(__file__).with_name("templates")


def _embedded(*names: str) -> Markup:
    return Markup("".join((TEMPLATES / name).read_text("utf-8") for name in names))


def _script_hash(script: str) -> str:
    """What lets a page run one script of its own, and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"


def _thousands(number: int) -> str:
    return f"{number:,}"


def templates(*folders: Path, **more: object) -> jinja2.Environment:
    """The shared templates and those in some folders, with more values for them. Every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([TEMPLATES, *folders]),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(embedded=_embedded, script_hash=_script_hash, counted=counted, file_name=file_name)
    environment.globals.update(article_links=article_links, gene_links=gene_links, hit_link=hit_link)
    environment.globals.update(inline=inline, sentence=sentence, **more)
    environment.filters.update(thousands=_thousands)
    return environment
