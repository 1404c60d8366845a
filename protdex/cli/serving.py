"""The serve command."""

import logging
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options, tables

_THREADS = 32


@click.command()
@options.index_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The IPv4 address to listen on."
)
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="Answer to this host name too.")
@options.dictionary_option
@options.corrections_option
@click.option(
    "--who-corrects",
    type=click.Choice(["local", "anyone", "nobody"]),
    default="local",
    show_default=True,
    help="Who may save corrections from the pages. local is whoever is on this machine.",
)
@tables.column_option
@options.encoding_option
@options.jobs_option
def serve(
    folder: Path,
    port: int,
    host: str,
    names: tuple[str, ...],
    dictionaries: tuple[Path, ...],
    column: str | None,
    encoding: str,
    jobs: int | None,
    **given: Any,
) -> None:
    """Search the index and read its articles in a web browser.

    For example: protdex serve --port 8080
    """
    import socket

    from waitress.server import create_server

    from protdex.web.app import MOST_UPLOAD_BYTES, warm_up

    index, dictionary = protdex.Index(folder), tables.own_dictionary(dictionaries, encoding, column)
    given["corrections"] = corrections = tables.corrections_in(given["corrections"], encoding)
    with options.working("Reading articles, once", jobs) as workers:
        # It forks, so it comes before any thread or socket.
        index.prepare(dictionary=dictionary, corrections=corrections, workers=workers)
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise click.ClickException(f"{error.strerror}. Give another --port or --host.") from error
    address, port = listener.getsockname()
    if not address.startswith("127."):
        options.say("There is no login: anyone who can reach this address can read every article.")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    app = protdex.web_app(index, [host, *names], dictionary=dictionary, **given)
    warm_up(app)
    # Waitress stores a body before the application sees it. Its bound is the higher, so that users get our message.
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=4 * MOST_UPLOAD_BYTES,
        clear_untrusted_proxy_headers=False,  # which only ever count against a request
    )
    options.say(f"Serving {options.counted(index.info().articles, 'article')} at http://{host}:{port}/ until Ctrl+C.")
    server.run()
