"""Many teams upload different SciVQA files at once, and one upload arrives just after its gold.

python -m benchmarks.rush. The method is in docs/performance.md.
"""

import logging
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
import psutil

from benchmarks.bertscore import DATA, FLOP_PER_TOKEN, count_tokens, matrix_rate, packed_rate, timed
from benchmarks.scivqa_site import SLUG, Answers, Runs, in_charge_of, open_competition, send, wait_until_idle
from sciboard.client import Client
from tests.support.site import Site, eventually

READ_SECONDS = 1
PROGRAMS = ("--queues=model", "--queues=quick", "--queues=general", "gunicorn", "forkserver", "sweeper")


def processor_seconds(site: Site) -> Counter[str]:
    spent = Counter(
        {name: sum(sum(one.cpu_times()[:4]) for one in site.processes(name)) for name in PROGRAMS}
    )
    spent["this script"] = sum(psutil.Process().cpu_times()[:2])
    return spent


def submit_and_wait(site: Site, token: str, answers: Answers, after_seconds: float) -> None:
    time.sleep(after_seconds)
    with Client(site.url, token) as client:
        client.wait(site.submission(token, send(site, token, answers)))


def read_board(site: Site, teams: int, ended: threading.Event) -> tuple[list[float], float]:
    """The page and the API in turn, until all are ranked. Returns each request's seconds, and that time."""
    seconds, ranked = [], 0
    while ranked < teams:
        assert not ended.wait(READ_SECONDS), f"Only {ranked} of {teams} teams are ranked."
        seconds.append(timed(lambda: site.http.get(f"/competitions/{SLUG}/phases/test/").raise_for_status()))
        started = time.perf_counter()
        ranked = sum(row["rank"] is not None for row in site.rows(SLUG))
        seconds.append(time.perf_counter() - started)
    return seconds, time.perf_counter()


def rush(site: Site, runs: Runs, tokens: list[str], new_tokens: int, seconds: float) -> None:
    """The first team's upload comes beforehand, so that the model is loaded and the baseline known."""
    send(site, tokens[0], runs.baseline)
    files = [runs.ordinary(new_tokens) for _ in tokens[1:]]
    delays = [seconds * number / len(files) for number in range(len(files))]
    wait_until_idle()
    best, before, ended = matrix_rate(), processor_seconds(site), threading.Event()
    with ThreadPoolExecutor(len(tokens)) as pool:
        started = time.perf_counter()
        reading = pool.submit(read_board, site, len(tokens), ended)
        try:
            list(pool.map(partial(submit_and_wait, site), tokens[1:], files, delays))
            reads, last_rank = reading.result(10)
        finally:
            ended.set()
    took, spent = last_rank - started, processor_seconds(site) - before
    total, best = runs.new_tokens(*files, seen=runs.baseline), max(best, matrix_rate())
    rate = total * FLOP_PER_TOKEN / took
    click.echo(f"{len(files)} files, {total:,} new tokens, {took:.1f} s from the first byte to the last rank")
    click.echo(f"  {rate / 1e9:.0f} GFLOP/s: {rate / best:.1%} of {best / 1e9:.0f} GFLOP/s (target: 85%)")
    own = packed_rate()
    click.echo(f"  That is {rate / own:.1%} of the {own / 1e9:.0f} GFLOP/s of the encoder's own routine")
    p95 = statistics.quantiles(reads, n=20, method="inclusive")[-1]
    click.echo(
        f"  The board, {len(reads)} reads: p95 {1000 * p95:.0f} ms, slowest {1000 * max(reads):.0f} ms"
    )
    click.echo("  Processor seconds: " + ", ".join(f"{name} {one:.1f}" for name, one in spent.most_common()))


def after_new_gold(site: Site, runs: Runs) -> None:
    """With the model loaded, and the cache emptied before each competition is made."""
    from sciboard.jobs.models import Job

    for slug, is_at_once in [("at-once", True), ("later", False)]:
        wait_until_idle()
        (site.data / "cache" / "bertscore.sqlite3").unlink()
        [token] = open_competition(runs, slug, 1)
        eventually(Job.objects.running().filter(kind="prepare_gold").exists)
        if not is_at_once:
            wait_until_idle()
        started = time.perf_counter()
        site.finished(token, send(site, token, runs.human, slug))
        when = "as the gold's embedding begins" if is_at_once else "once the gold is embedded"
        click.echo(f"The Human file, sent {when}: {time.perf_counter() - started:.1f} s")
    needed = {item.answers[0].strip() for item in runs.gold.items if item.answers[0] != runs.human[item.id]}
    whole = {item.answers[0].strip() for item in runs.gold.items}
    click.echo(
        f"  It needs {count_tokens(list(needed)):,} of the gold's {count_tokens(list(whole)):,} tokens"
    )


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=DATA, help="The SciVQA files.")
@click.option("--teams", type=click.IntRange(2, 90), default=50, show_default=True)
@click.option("--tokens", default=4000, show_default=True, help="The new tokens in each file.")
@click.option("--seconds", default=60.0, show_default=True, help="The uploads are spread over this time.")
@click.option("--limit", type=click.IntRange(min=200), help="A trial on this many items.")
@click.option("--only", type=click.Choice(["rush", "gold"]), help="Measure one of the two.")
def main(data: Path, teams: int, tokens: int, seconds: float, limit: int | None, only: str | None) -> None:
    runs = Runs(data, limit)
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), DATABASE_URL="", REDIS_URL="")
        with in_charge_of(site):
            logging.getLogger("sciboard.client").setLevel(logging.WARNING)
            site.start()
            team_tokens = open_competition(runs, SLUG, teams + 1)
            if only != "gold":
                rush(site, runs, team_tokens, tokens, seconds)
            if only != "rush":
                after_new_gold(site, runs)


if __name__ == "__main__":
    main()
