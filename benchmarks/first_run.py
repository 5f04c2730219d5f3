"""How long `make demo` takes on a fresh clone, beside release 0.1.0.

    python benchmarks/first_run.py [--commits 1c65abb HEAD] [--fresh-model]

The method is in docs/performance.md. It needs only git, make and Python.
"""

import argparse
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "1c65abb"
WITHOUT_MODEL = ("mathvista", "mathvista-boxed", "verisciqa", "sciclaimeval-task1", "sciclaimeval-task2")
#: Five or more teams, a human and a baseline.
ROWS = 7
LONGEST_SECONDS = 1800

_http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def are_scored(url: str, benchmarks: Iterable[str]) -> bool:
    with suppress(OSError):
        for name in benchmarks:
            route = f"api/v1/competitions/sample-{name}/phases/test/leaderboard"
            with _http.open(url + route, timeout=60) as response:
                if len(json.load(response)["rows"]) < ROWS:
                    return False
        with _http.open(url, timeout=60) as home:
            return b"Sample team A" in home.read()
    return False


def first_run(commit: str, folder: Path, *, fresh_model: bool, with_model: bool) -> dict[str, float]:
    """The seconds from `make demo` until each stage."""
    clone, log = folder / "clone", folder / "log"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    found = subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "checkout", "--quiet", "--detach", found], cwd=clone, check=True)
    # A newcomer has no cached package, no font list and no site.
    caches = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR", *["HF_HOME"] * fresh_model]
    own = ("SCIBOARD_", "PYTHONPATH", "DATABASE_URL", "REDIS_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    environment |= {name: str(folder / name) for name in caches}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    stages = {
        "installed": (clone / ".venv/.site").exists,
        "logins printed": lambda: "SciBoard is at" in log.read_text(),
        "five boards scored": lambda: are_scored(url, WITHOUT_MODEL),
    }
    if with_model:
        stages["SciVQA scored too"] = lambda: are_scored(url, ["scivqa"])
    seconds, started = {}, time.monotonic()
    with log.open("w") as output:
        command = ["make", "demo", f"PORT={port}"]
        make = subprocess.Popen(
            command, cwd=clone, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        for stage, is_reached in stages.items():
            while not is_reached():
                if make.poll() is not None or time.monotonic() - started > LONGEST_SECONDS:
                    raise SystemExit(f"{commit} did not reach '{stage}':\n{log.read_text()[-3000:]}")
                time.sleep(0.5)
            seconds[stage] = time.monotonic() - started
            print(f"{commit}: {stage} after {seconds[stage]:.1f} s", flush=True)
        print(f"{commit}: {len(log.read_text().splitlines())} lines of output", flush=True)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(make.pid, signal.SIGINT)
        make.wait(60)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", nargs="+", default=[RELEASE, "HEAD"], help="The first is the yardstick.")
    parser.add_argument("--fresh-model", action="store_true", help="Download the model in each run.")
    parser.add_argument("--no-model", action="store_true", help="Do not wait for the SciVQA board.")
    options = parser.parse_args()
    runs = []
    for commit in options.commits:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(
                first_run(
                    commit, Path(folder), fresh_model=options.fresh_model, with_model=not options.no_model
                )
            )
    for commit, seconds in zip(options.commits[1:], runs[1:], strict=True):
        for stage, taken in seconds.items():
            print(f"{commit}: {stage} in {taken / runs[0][stage]:.2f} of the time of {options.commits[0]}")


if __name__ == "__main__":
    main()
