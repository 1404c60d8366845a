"""Killing `protdex index` at a random moment, and checking what it leaves. The benchmarks use this too."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter

import protdex

# Small tasks make many commits.
_INDEX = """
from protdex import cli
from protdex.indexer import pool
from protdex.indexer.store import updates
pool._SMALL_JOB = 0
updates._LEAST_TASK = updates._MOST_TASK = 60_000
print(flush=True)
cli.main()
"""


def write_articles(folder, numbers, version):
    folder.mkdir(exist_ok=True)
    for n in numbers:
        (folder / f"{n}.txt").write_text(
            f"begins v{version}. " + f"Word w{n} and more filler here. " * 600 + f"ends v{version}"
        )
        os.utime(folder / f"{n}.txt", (version, version))


def start(articles, folder):
    process = subprocess.Popen(
        [sys.executable, "-c", _INDEX, "index", articles, "--index", folder, "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    process.stdout.readline()
    return process


def interrupt(process, rng, within):
    """As kill -9 of the parent alone or of all, or as Ctrl-C. Returns when the workers are gone too."""
    time.sleep(rng.uniform(0, within))
    if os.name == "posix":
        how, sign = rng.choice([(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT)])
        how(process.pid, sign)
    else:
        process.kill()
    process.communicate(timeout=60)


def versions(folder):
    """Each article's version, after checking that it is there once and whole."""
    index = protdex.Index(folder)
    if not list(folder.glob("*.toc")):
        return {}
    articles, count = list(protdex.read(index, workers=protdex.Workers(1))), index.info(check=True).articles
    assert max(Counter(each.id for each in articles).values(), default=1) == 1
    assert [hit.mentions for hit in index.search("filler here", strict=True)] == [600] * count
    assert all(each.text.split()[1] == each.text.split()[-1] + "." for each in articles)
    return {each.id: int(each.text.split()[-1][1:]) for each in articles}


def survive(work, rng, kills, articles=120, within=0.8):
    """Change some files and kill the run that indexes them, again and again; then let one finish."""
    wanted, held, cut_short = dict.fromkeys(map(str, range(articles)), 1), {}, 0
    write_articles(work / "in", wanted, 1)
    for version in range(2, kills + 2):
        interrupt(start(work / "in", work / "index"), rng, within)
        before, held = held, versions(work / "index")
        assert all(held.get(name, 0) >= old for name, old in before.items())
        cut_short += held != wanted
        changed = rng.sample(sorted(wanted), articles // 2)
        write_articles(work / "in", changed, version)
        wanted |= dict.fromkeys(changed, version)
    process = start(work / "in", work / "index")
    assert process.wait() == 0, process.stderr.read()
    process.communicate()
    assert versions(work / "index") == wanted
    segments = protdex.Index(work / "index").info().segments
    assert Counter(path.suffix for path in (work / "index").iterdir()) == {
        ".arrays": segments,
        ".cache": 2 * segments,
        ".seal": 3 * segments,
        ".toc": 1,
        "": 1,
    }
    return cut_short
