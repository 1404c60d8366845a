"""What the server refuses, and from whom."""

import functools
from collections.abc import Callable
from ipaddress import ip_address
from typing import Literal, ParamSpec, TypeVar

from flask import abort, current_app, request

Correctors = Literal["local", "anyone", "nobody"]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LOCAL_HOSTS = "localhost", "127.0.0.1"
MOST_LONG_JOBS = 8  # at once, so that threads are left for searches
_OF_A_PROXY = "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via"


def refuse_cross_site_posts() -> None:
    """A browser says which site a form is on. A script says nothing, and needs no guard."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "none")
    foreign = site not in ("same-origin", "none") or (origin and origin.partition("://")[2] != request.host)
    if request.method == "POST" and foreign:
        abort(403, "That form was sent from another site. Use this server's own page.")


def _is_local() -> bool:
    """Whether the request is from the serving machine. A proxy there speaks for others."""
    host, peer = request.host.partition(":")[0], request.remote_addr or ""
    if any(header in request.headers for header in _OF_A_PROXY) or not peer.replace(".", "").isdecimal():
        return False
    return host == peer or (host in LOCAL_HOSTS and ip_address(peer).is_loopback)


def may_correct() -> bool:
    """Whether this request may change the index's corrections."""
    who: Correctors = current_app.config["CORRECTORS"]
    return who == "anyone" or (who == "local" and _is_local())


def long_job(view: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Refuse a view that may take seconds while too many such are running."""

    @functools.wraps(view)
    def limited(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if not (places := current_app.config["LONG_JOBS"]).acquire(blocking=False):
            abort(503, "The server is busy with other lists, texts and downloads. Try again in a moment.")
        try:
            return view(*arguments, **keywords)
        finally:
            places.release()

    return limited
