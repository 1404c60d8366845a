"""The views that list, make and undo the index's corrections."""

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue

import protdex
from protdex.web.addresses import changed
from protdex.web.answers import answer, is_api, served, site
from protdex.web.guards import may_correct


def _fields() -> tuple[str, str]:
    """The name and the article of the form, if its sender may correct."""
    if not may_correct():
        abort(403, "You may not correct names here. Whoever runs the server can allow it, with --who-corrects.")
    return request.form.get("name", ""), request.form.get("article", "")


def _done(correction: "protdex.Correction", is_new: bool) -> ResponseReturnValue:
    """Once searches have the change, send a browser back to where it was. The page there offers to undo a new one."""
    served().current(waits=True)
    place = {name: request.args.get(name) for name in ("id", "source", "page", "aside")}
    said = {"corrected": correction.name, "only_in": correction.article} if is_new else {}
    mark = request.form.get("mark", "")
    fragment = f"#{mark}" if mark.replace("-", "").isalnum() and mark.isascii() else ""
    address = changed("article", **place, **said) + fragment if place["id"] else changed("corrections")
    return answer("", {"correction": correction, "address": address}) if is_api() else redirect(address, 303)


def just_made() -> "protdex.Correction | None":
    """The correction that the address says was made, if the index has it."""
    wanted = request.args.get("corrected"), request.args.get("only_in", "")
    own = served().index.corrections() if wanted[0] else ()
    return next((each for each in own if (each.name, each.article) == wanted), None)


@site.get("/api/corrections", endpoint="corrections_json")
@site.get("/corrections")
def corrections() -> Response:
    """The index's corrections, the latest first, and those of the server's own file."""
    own, given = list(served().index.corrections())[::-1], list(served().corrections)
    return answer("corrections.html", {"corrections": own, "given": given, "may_correct": may_correct()})


@site.post("/api/corrections", endpoint="correct_json")
@site.post("/corrections")
def correct() -> ResponseReturnValue:
    """Keep a correction."""
    (name, article), site_index = _fields(), served()
    if protdex.Correction(name, "", article).subject in {each.subject for each in site_index.corrections}:
        abort(
            400, f"The file that the server was started with corrects {name}, and outranks the index. Change it there."
        )
    means = request.form.get("means", "")
    return _done(site_index.index.correct(name, means, article, dictionary=site_index.dictionary), True)


@site.post("/api/corrections/undo", endpoint="undo_json")
@site.post("/corrections/undo")
def undo() -> ResponseReturnValue:
    """Take back the last correction of a name."""
    return _done(served().index.undo_correction(*_fields()), False)
