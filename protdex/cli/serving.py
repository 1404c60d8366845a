"""The serve command."""

import logging
from pathlib import Path

import click

import protdex
from protdex.cli import options

_THREADS = 8


@click.command()
@options.index_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The IPv4 address to listen on."
)
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="Answer to this host name too.")
@options.jobs_option
def serve(folder: Path, port: int, host: str, names: tuple[str, ...], jobs: int | None) -> None:
    """Search the index and read its articles in a web browser.

    For example: protdex serve --port 8080
    """
    import socket

    from waitress.server import create_server

    from protdex.web.app import MOST_UPLOAD_BYTES

    index = protdex.Index(folder)
    with options.working("Reading articles, once", jobs) as workers:
        index.prepare(workers=workers)  # it forks, so it comes before any thread or socket
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise click.ClickException(f"{error.strerror}. Give another --port or --host.") from error
    address, port = listener.getsockname()
    if not address.startswith("127."):
        options.say("There is no login: anyone who can reach this address can read every article.")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    # Waitress stores a body before the application sees it. Its bound is the higher, so that users get our message.
    server = create_server(
        protdex.web_app(index, [host, *names]),
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=4 * MOST_UPLOAD_BYTES,
    )
    options.say(f"Serving {options.counted(index.info().articles, 'article')} at http://{host}:{port}/ until Ctrl+C.")
    server.run()
