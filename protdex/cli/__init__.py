"""The `protdex` command. Each subcommand parses its arguments, calls the API and prints."""

import errno
import gc
import importlib
import io
import os
import sys
import warnings
from typing import Any

import click

import protdex

# The module of each command, which is imported only when it runs.
_COMMANDS = {
    **dict.fromkeys(("index", "remove", "merge", "info"), "indexing"),
    "fetch": "fetching",
    "search": "searching",
    **dict.fromkeys(("lookup", "tag", "text"), "recognising"),
    "ground": "grounding",
    "correct": "correcting",
    "serve": "serving",
    "mine": "mining",
    "train": "training",
    "evaluate": "evaluating",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"protdex.cli.{_COMMANDS[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except protdex.ProtdexError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:  # a closed pipe there
                raise BrokenPipeError(errno.EPIPE, error.strerror) from error
            file = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{file}{error.strerror or error}. Put that right and run again.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(protdex.__version__, prog_name="protdex")
def commands() -> None:
    """Index full-text articles, ask which mention a protein, and look up protein names in new ones."""


def main() -> None:
    """The console script."""
    # Work is spread over processes, so numpy's own threads would only take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        commands()
    finally:
        gc.freeze()  # spares the collection of every module at exit
