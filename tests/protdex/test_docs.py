import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import protdex
from protdex.cli import commands

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def all_commands(group=commands, above=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*above, name), command
        yield from all_commands(command, (name,)) if isinstance(command, click.Group) else ()


def test_every_command_and_public_name_is_in_the_manual():
    assert [path for path, _ in all_commands() if " ".join(path) not in MANUAL] == []
    listed = re.findall(r"`(\w+)", (ROOT / "docs/api.md").read_text("utf-8"))
    assert set(dir(protdex)).difference(listed) == set()


def test_every_option_that_the_manual_shows_exists():
    options = {
        " ".join(path): {flag for each in command.params for flag in each.opts} for path, command in all_commands()
    }
    lines = re.findall(r"(?m)^(?:\S*/)?protdex (\w+)(?: (\w+))?(.*?)(?:#.*)?$", MANUAL)
    assert len(lines) > 30
    for name, second, rest in lines:
        assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= options.get(f"{name} {second}", options[name]), (
            name,
            rest,
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_no_page_installs_the_project_by_name():
    """It is in no registry, so that would fetch whatever a stranger has put there."""
    assert re.findall(r"pip install[^\n`]*protdex", MANUAL) == []


def test_readme_commands_and_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # as on a terminal; a pipe on Windows cannot take Greek
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    lines = [line for block in blocks("README.md", "sh") for line in block.splitlines() if line.startswith("protdex ")]
    runs = [
        [sys.executable, "-m", *shlex.split(line, comments=True)]
        for line in lines
        if not line.startswith(("protdex serve", "protdex fetch"))
    ]
    runs += [
        [sys.executable, "-c", block]
        for page in ("docs/api.md", "docs/indexing.md", "docs/reports.md", "docs/corrections.md")
        for block in blocks(page, "python")
    ]
    printed = [
        subprocess.run(each, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace") for each in runs
    ]
    assert [each.stderr for each in printed if each.returncode] == []
    assert len(printed) > 5
    assert sum("p53-stability" in each.stdout for each in printed) >= 4
