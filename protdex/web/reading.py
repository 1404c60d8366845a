"""The views that show a text with its names marked: an article of the index, or one that is pasted or uploaded."""

from flask import Response, abort, request

import protdex
from protdex.indexer.inputs.uploads import MOST_TEXT_BYTES
from protdex.web.answers import answer, ask, index, query, served, site
from protdex.web.guards import long_job
from protdex.web.served import HERE


def _marked(articles: list["protdex.Article"]) -> list["protdex.Annotated"]:
    names = protdex.tag(articles, dictionary=served().dictionary, corrections=index().corrections(), workers=HERE)
    return list(names.articles())


@site.get("/api/article", endpoint="article_json")
@site.get("/article")
def article() -> Response:
    """One article with its names marked."""
    name = request.args.get("id", "")
    articles = index().articles(name, request.args.get("source"))
    if not articles:
        abort(404, f"The index has no article {name!r}. Search for a protein to find its articles.")
    found = ask() if query() else None
    sought = [found.spans(each) if found is not None else [] for each in articles]
    return answer("article.html", {"articles": _marked(articles), "sought": sought})


@site.get("/tag")
def tag_form() -> Response:
    """The form for pasting or uploading a text."""
    return answer("tag.html", {})


@site.post("/api/tag", endpoint="tag_json")
@site.post("/tag")
@long_job
def tag() -> Response:
    """A pasted or uploaded text with its names marked."""
    upload, text = request.files.get("file"), request.form.get("text", "")
    if upload and upload.filename:
        articles, problems = protdex.read_upload(upload.stream, upload.filename)
    elif len(text.encode()) > MOST_TEXT_BYTES:
        abort(413)
    elif text.strip():
        articles, problems = [protdex.Article(text.encode(), "", "Pasted text", given_id="text")], []
    else:
        abort(400, "There is nothing to mark. Paste some text or choose a file.")
    if not articles:
        abort(400, " ".join(map(str, problems)) or "That file holds no article. Choose another.")
    return answer("tag.html", {"articles": _marked(articles), "problems": problems})
