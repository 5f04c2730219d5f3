"""A wordy SciVQA run and a queue of ordinary ones, on one worker and on two, with one core each.

python -m benchmarks.workers. It needs Linux, and starts its own PostgreSQL and Redis. The method is in
docs/performance.md.
"""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import psutil

from benchmarks.bertscore import DATA, SCIVQA, packed_rate, time_ours
from benchmarks.scivqa_site import Answers, Runs, in_charge_of, open_competition, send, wait_until_idle
from scoring import GradingContext, Predictions
from scoring.limits import KB
from tests.support.servers import Postgres, Redis, running
from tests.support.site import Site, eventually

SHORT_TOKENS = 200
#: The seconds, and every score of each item of each run.
Trial = tuple[float, list[dict[str, bytes]]]


@contextmanager
def worker(site: Site, core: int, cache: Path) -> Iterator[None]:
    """As on another machine: it has a data folder of its own, with a copy of this cache."""
    with tempfile.TemporaryDirectory() as folder, (site.folder / "workers.log").open("a") as log:
        shutil.copytree(cache, Path(folder, "cache"))
        variables = site.environment | {"SCIBOARD_DATA_DIR": folder, "OMP_NUM_THREADS": "1"}
        command = ["taskset", "--cpu-list", str(core), *site.command, "worker"]
        with subprocess.Popen(command, env=variables, stdout=log, stderr=log) as process:
            try:
                yield
            finally:
                process.terminate()


def trial(site: Site, slug: str, tokens: list[str], files: list[Answers]) -> Trial:
    from sciboard.submissions.models import Evaluation
    from sciboard.submissions.stored import load_item_scores

    started = time.perf_counter()
    sent = [send(site, token, answers, slug) for token, answers in zip(tokens, files, strict=False)]
    wait_until_idle()
    seconds = time.perf_counter() - started
    scores = (load_item_scores(Evaluation.objects.get(submission=pk)) for pk in sent)
    return seconds, [{name: column.tobytes() for name, column in one.columns.items()} for one in scores]


def passing(site: Site, slug: str, tokens: list[str], runs: Runs) -> None:
    """A short run by itself, and then just after a run of 1 MB has begun. That one is taken back."""
    from sciboard.jobs.models import Job
    from sciboard.submissions.models import Evaluation
    from sciboard.submissions.scheduling import drop_unfinished

    alone, _ = trial(site, slug, tokens, [runs.ordinary(SHORT_TOKENS)])
    send(site, tokens[0], runs.wordy(1000 * KB), slug)
    eventually(Job.objects.running().exclude(whole=None).exists)
    answers, started = runs.ordinary(SHORT_TOKENS), time.perf_counter()
    site.finished(tokens[1], send(site, tokens[1], answers, slug))
    click.echo(f"A short run: {alone:.1f} s alone, {time.perf_counter() - started:.1f} s beside one of 1 MB")
    drop_unfinished(Evaluation.objects.all())


def measure(site: Site, runs: Runs, cases: dict[str, list[Answers]], count: int) -> dict[str, Trial]:
    """In a competition of its own, or the site would reuse the scores of the same answers."""
    from sciboard.jobs.models import Worker

    slug = f"workers-{count}"
    tokens = open_competition(runs, slug, max(2, *map(len, cases.values())))
    Worker.objects.all().delete()
    with ExitStack() as stack:
        for core in psutil.Process().cpu_affinity()[:count]:
            stack.enter_context(worker(site, core, site.folder / "cache"))
        eventually(lambda: Worker.objects.filter(lane="model").count() == count, 120)
        # Each loads the model and the gold.
        trial(site, slug, tokens, [runs.ordinary(SHORT_TOKENS) for _ in range(count)])
        trials = {name: trial(site, slug, tokens, files) for name, files in cases.items()}
        if count == 1:
            passing(site, slug, tokens, runs)
        return trials


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=DATA, help="The SciVQA files.")
@click.option("--kilobytes", default=220, show_default=True, help="Of the wordy run's text. 0 leaves it out.")
@click.option("--files", default=10, show_default=True, help="In the queue. 0 leaves it out.")
@click.option("--tokens", default=4000, show_default=True, help="The new tokens in each of those.")
@click.option("--limit", type=click.IntRange(min=200), help="A trial on this many items.")
def main(data: Path, kilobytes: int, files: int, tokens: int, limit: int | None) -> None:
    runs, cases = Runs(data, limit), {}
    if kilobytes:
        cases[f"A wordy run of {kilobytes} KB"] = [runs.wordy(kilobytes * KB)]
    if files:
        cases[f"A queue of {files} runs"] = [runs.ordinary(tokens) for _ in range(files)]
    with tempfile.TemporaryDirectory() as name, running(Postgres) as postgres, running(Redis) as redis:
        folder = Path(name)
        SCIVQA.prepare(runs.gold, GradingContext(cache_dir=folder / "cache"))
        baseline = Predictions({item: (text,) for item, text in runs.baseline.items()})
        time_ours(runs.gold, baseline, folder / "cache")
        shared = {"DATABASE_URL": postgres.new_database(), "SCIBOARD_FILES_DIR": str(folder / "files")}
        site = Site(folder, REDIS_URL=redis.url, **shared)
        with in_charge_of(site):
            site.start("serve", "--no-worker")
            two, one = (measure(site, runs, cases, count) for count in (2, 1))
    for case, answers in cases.items():
        (slow, scores), (fast, same) = one[case], two[case]
        new = runs.new_tokens(*answers, seen=runs.baseline)
        click.echo(
            f"{case}, {new:,} new tokens: {slow:.1f} s on one worker,"
            f" {fast:.1f} s on two, {slow / fast:.2f} times as fast (target: 1.8)."
            f" The scores {'are equal to the last bit' if scores == same else 'DIFFER'}."
        )
    click.echo(
        f"The bare matrix product is {packed_rate(2) / packed_rate(1):.2f} times as fast on two cores."
    )


if __name__ == "__main__":
    main()
