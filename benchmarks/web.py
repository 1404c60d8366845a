"""Time `protdex serve` for one client, then load it with eight. `python web.py INDEX [SECONDS]`"""

import os
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
import httpx

import protdex

CLIENTS, ROUNDS = 8, 31
PROTEINS = "actin", "GFP", "p53", "NF-kB", "MTOR", "SET", "tubulin", "Notch"


def timed(client, path):
    start = time.perf_counter()
    response = client.get(path)
    return 1000 * (time.perf_counter() - start), response


def requests_for(client, name):
    """What a visitor asks for, from the first letters to an article."""
    found = client.get("/api/search", params={"q": name}).raise_for_status().json()
    paths = {
        "completion": f"/api/complete?q={name[:2]}",
        "results page": f"/search?q={name}",
        "its co-mentioned proteins": f"/api/related?q={name}&most=10&sentences=0",
        "its organisms": f"/api/organisms?q={name}",
        "filtered results": f"/search?q={name}&section=results&not=myosin",
        "CSV": f"/search.csv?q={name}",
    }
    if found["hits"]:
        paths["article"] = f"/article?q={name}&id={found['hits'][0]['article']}"
    return found["articles"], paths


def visit(address, answers, seconds, seed):
    """An answer that differs from the one that a lone client got is an error too."""
    choose, end, times, errors = random.Random(seed).choice, time.monotonic() + seconds, [], 0
    with httpx.Client(base_url=address, timeout=30, trust_env=False) as client:
        while time.monotonic() < end:
            path = choose(list(answers))
            try:
                took, response = timed(client, path)
                times.append(took)
                errors += response.status_code != 200 or response.content != answers[path]
            except httpx.HTTPError:
                errors += 1
    return times, errors


def first_times(client):
    """Pages that the server has not been asked for: of 100 of the most studied genes, and of lists of 200."""
    drawn, studied = (protdex.read_names(path) for path in corpus.gene_lists()[:2])
    times = sorted(timed(client, f"/search?q={name}")[0] for name in random.Random(1).sample(studied, 100))
    print(f"Results pages of 100 studied genes: median {times[50]:.0f} ms, 95th {times[95]:.0f}, most {times[-1]:.0f}")
    lists = {"random": drawn[:200], "studied": random.Random(2).sample(studied, 200), "most studied": studied[:200]}
    for label, names in lists.items():
        start = time.perf_counter()
        client.post("/genes", data={"text": "\n".join(names)}, follow_redirects=True).raise_for_status()
        print(f"A pasted list of 200 {label} genes: {1000 * (time.perf_counter() - start):.0f} ms")


def beside_long_job(address):
    """Results pages while the longest text that the server takes is tagged."""
    text = "\n\n".join(each.text for each in protdex.read(sorted(corpus.jats().rglob("*.xml"))[:40])).encode()
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client, ThreadPoolExecutor(1) as pool:
        job, times = (
            pool.submit(client.post, "/tag", files={"file": ("long.txt", text[:1_990_000].rpartition(b" ")[0])}),
            [],
        )
        while not job.done():
            times.append(timed(client, "/search?q=p53")[0])
        took = job.result().raise_for_status().elapsed.total_seconds()
    print(
        f"Beside a job of {took:.1f} s, a results page: median {statistics.median(times):.0f} ms, most {max(times):.0f}"
    )


def measure(address, seconds):
    answers = {}
    print(f"Load average before: {os.getloadavg()[0]:.1f}")
    with httpx.Client(base_url=address, timeout=30, trust_env=False) as client:
        first_times(client)
        for name in PROTEINS:
            first = timed(client, f"/search?q={name}")[0]  # the server has nothing of it in memory yet
            articles, paths = requests_for(client, name)
            print(f"{name} ({articles:,} articles), results page, first time: {first:.0f} ms")
            answers |= {path: client.get(path).raise_for_status().content for path in paths.values()}
            for label, path in paths.items() if name in PROTEINS[:3] else ():
                median = statistics.median(timed(client, path)[0] for _ in range(ROUNDS))
                print(f"  {label}: {median:.0f} ms")
    beside_long_job(address)
    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = list(pool.map(lambda seed: visit(address, answers, seconds, seed), range(CLIENTS)))
    times, errors = [took for its, _ in visits for took in its], sum(errors for _, errors in visits)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{CLIENTS} clients for {seconds:.0f} s: {len(times):,} answers, {errors} errors", end=", ")
    print(f"median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    return errors


def main(index, seconds="60"):
    command = [Path(sys.executable).with_name("protdex"), "serve", "--index", index, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(1) as relay:
        try:
            for line in server.stderr:
                print(line, end="")
                if line.startswith("Serving"):
                    relay.submit(sys.stderr.writelines, server.stderr)
                    return bool(measure(line.partition(" at ")[2].split()[0], float(seconds)))
            return True
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
