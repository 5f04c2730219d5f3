"""How a site responds beside slow uploads and costly files, and how long a correction of the gold takes.

    python -m benchmarks.deadline [--teams 1000]

The method is in docs/performance.md.
"""

import argparse
import gzip
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from django.db.models import F

from benchmarks.large_site import ITEMS, PAGE, RUNS_OF_A_TEAM, build, predictions
from tests.sample_files import empty_columns_parquet, repeated_text_parquet, wide_blank_workbook
from tests.support.site import Site, eventually
from tests.support.slow_clients import crowd

_serial = count()


def timed(request, *arguments, **keywords):
    started = time.perf_counter()
    response = request(*arguments, **keywords)
    return time.perf_counter() - started, response


def ordinary_upload(site: Site, token: str, slug: str = "small") -> float:
    seconds, response = timed(
        site.upload, slug, token, predictions(ITEMS, "1", "2", 0.1 + next(_serial) / 1e4)
    )
    assert response.status_code == 202, response.text
    return seconds


def slowest(site: Site, token: str) -> tuple[float, float]:
    """Of 20 reads, and of 5 uploads."""
    reads = [timed(site.http.get, PAGE.format("verisciqa"))[0] for _ in range(20)]
    return max(reads), max(ordinary_upload(site, token) for _ in range(5))


def report_slow_uploads(site: Site, tokens: dict[str, str]) -> None:
    slowest(site, tokens["small"])
    idle_read, idle_upload = slowest(site, tokens["small"])
    print(f"Idle: slowest read {idle_read:.3f} s, slowest upload {idle_upload:.2f} s")
    for size in (100, 500):
        with crowd(site, "large", tokens["large"], size):
            read, upload = slowest(site, tokens["small"])
        print(
            f"Beside {size} slow uploads: read {read:.3f} s ({read / idle_read:.1f} times idle; target 2 s), "
            f"upload {upload:.2f} s ({upload / idle_upload:.1f} times; target 5 s)"
        )


def report_costly_files(site: Site, tokens: dict[str, str]) -> None:
    rows = [(str(n), "1") for n in range(ITEMS)]
    endless = b"".join(
        b'{"id": "x%d", "prediction": "A", "a": [%s]}\n' % (n, b"[]," * 60 + b"1") for n in range(900_000)
    )
    files = {
        "ordinary": predictions(ITEMS, "1", "2", 0.5),
        "wide blank workbook": wide_blank_workbook(rows),
        "empty parquet columns": empty_columns_parquet(rows),
        "repeated parquet text": repeated_text_parquet([item_id for item_id, _ in rows]),
        "900,000 nested rows": gzip.compress(endless),
    }

    def check(content: bytes) -> tuple[float, int]:
        headers = {"Authorization": f"Bearer {tokens['small']}"}
        route = "/api/v1/competitions/small/phases/test/check"
        seconds, response = timed(site.http.post, route, files={"file": content}, headers=headers)
        return seconds, response.status_code

    print("Checking a file (target: an ordinary one in 0.5 s, any in 10 s)")
    for name, content in files.items():
        print("  {}: {:.2f} s, status {}".format(name, *check(content)))
    with ThreadPoolExecutor(10) as pool:
        results = pool.map(check, [files["900,000 nested rows"]] * 10)
        time.sleep(1)
        read, upload = (
            timed(site.http.get, PAGE.format("verisciqa"))[0],
            ordinary_upload(site, tokens["large"], "large"),
        )
        seconds, statuses = zip(*results, strict=True)
    print(f"  ten of the last at once: up to {max(seconds):.1f} s, statuses {sorted(set(statuses))}")
    print(f"  meanwhile, a read {read:.3f} s and another account's upload {upload:.2f} s")


def report_correction(site: Site, tokens: dict[str, str], teams: int) -> None:
    from sciboard.competitions.gold_edits import Edit
    from sciboard.competitions.models import Split
    from sciboard.jobs.models import Job
    from sciboard.submissions.corrections import propose_edits
    from sciboard.submissions.models import Submission
    from sciboard.submissions.rescoring import are_rescored
    from sciboard.submissions.selection import counted_on_split

    eventually(lambda: not Job.objects.unfinished().exists())
    # The runs are copies. With digests of their own, none takes another's result.
    Submission.objects.update(answers_sha256=F("pk"))
    split = Split.objects.get(track__competition__slug="large")
    counted, started = counted_on_split(split), time.perf_counter()
    version = propose_edits(split=split, edits={"0": Edit(answers=["2"])}, actor=None)
    print(
        f"A correction on {teams * RUNS_OF_A_TEAM:,} runs: proposed in {time.perf_counter() - started:.2f} s"
    )
    split.refresh_from_db()
    uploads = []
    while not are_rescored(split, counted):
        assert time.perf_counter() - started < 180, "There is still no preview."
        uploads.append(ordinary_upload(site, tokens["small"]))
        time.sleep(3)
    seconds = time.perf_counter() - started
    print(f"  the preview was ready after {seconds:.0f} s (target: 60 s)")
    print(f"  uploads meanwhile: median {statistics.median(uploads):.2f} s, slowest {max(uploads):.2f} s")
    before = version.evaluations.scored().count()
    time.sleep(10)
    print(f"  the other runs follow at {(version.evaluations.scored().count() - before) / 10:.0f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--teams", type=int, default=1000)
    teams = parser.parse_args().teams
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        _, tokens = build(site, teams)
        try:
            site.start()
            report_slow_uploads(site, tokens)
            report_costly_files(site, tokens)
            report_correction(site, tokens, teams)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
