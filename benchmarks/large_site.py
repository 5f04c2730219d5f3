"""A competition of 1,000 teams and 20,000 scored submissions, measured against a real `sciboard serve`.

    python benchmarks/large_site.py [--teams 1000] [--seconds 10]

It needs `wrk` and Linux's /proc. The method is in docs/performance.md.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from sciboard.cli.site import local_site
from scoring import get_benchmark
from tests.support.site import Site

RUNS_OF_A_TEAM = 20
GRADED_FILES = 60
ITEMS = 1000
VERISCIQA_ITEMS = 20_351
PAGE = "/competitions/{}/phases/test/"
API = "/api/v1/competitions/{}/phases/test/leaderboard"


def mathvista_gold() -> bytes:
    """Items that fill all 13 columns of MathVista's table, the widest there is."""
    categories = [column.within for column in get_benchmark("mathvista").columns if column.within]
    tasks, skills = ([name for field, name in categories if field == one] for one in ("task", "skills"))
    records = (
        {"pid": str(n), "question": "How many?", "answer": "1", "question_type": "free_form"}
        | {"task": tasks[n % len(tasks)], "skills": [skills[n % len(skills)]]}
        for n in range(ITEMS)
    )
    return "\n".join(map(json.dumps, records)).encode()


def verisciqa_gold() -> bytes:
    records = (
        {"id": str(n), "question": f"What does figure {n} show?", "options": list("wxyz"), "answer": "A"}
        | {"image": f"{n}.png", "domain": f"Domain {n % 20}", "figure_type": f"Type {n % 12}"}
        for n in range(VERISCIQA_ITEMS)
    )
    return "\n".join(map(json.dumps, records)).encode()


def predictions(items: int, right: str, wrong: str, accuracy: float) -> bytes:
    draw = random.Random(accuracy).random
    rows = (f"{n},{right if draw() < accuracy else wrong}\n" for n in range(items))
    return ("id,prediction\n" + "".join(rows)).encode()


def fill(slug: str, teams: int) -> None:
    """Grade a few files for real, and give each team copies of those near its own skill."""
    from sciboard.competitions.changes import refresh_boards
    from sciboard.jobs.models import Job
    from sciboard.submissions.models import Evaluation, ItemResults, Score, Submission
    from sciboard.teams.models import Team
    from tests.support.builders import make_phase, make_team, submit, upload_of, work

    phase = make_phase(slug, benchmark="mathvista", gold=mathvista_gold(), public_gold=True)
    source = make_team(phase, "Sample team 0")
    for n in range(GRADED_FILES):
        submit(phase=phase, team=source, upload=upload_of(predictions(ITEMS, "1", "2", 0.3 + n / 120)))
    work()
    graded = list(
        Score.objects.filter(evaluation__submission__phase=phase)
        .select_related("evaluation__submission", "evaluation__job")
        .order_by("evaluation__submission")
    )
    draw = random.Random(teams)
    for n in range(1, teams):
        team = Team.objects.create(competition=phase.competition, name=f"Sample team {n}")
        scores = draw.choices(graded[: 1 + n * GRADED_FILES // teams], k=RUNS_OF_A_TEAM)
        submissions = Submission.objects.bulk_create(
            copied(
                score.evaluation.submission,
                team_id=team.pk,
                number=number,
                received_at=score.evaluation.submission.received_at - timedelta(days=30 * draw.random()),
            )
            for number, score in enumerate(scores, start=1)
        )
        jobs = Job.objects.bulk_create(copied(score.evaluation.job, key=uuid.uuid4()) for score in scores)
        evaluations = Evaluation.objects.bulk_create(
            copied(score.evaluation, submission_id=submission.pk, job_id=job.pk)
            for score, submission, job in zip(scores, submissions, jobs, strict=True)
        )
        ItemResults.objects.bulk_create(
            ItemResults(evaluation=evaluation, data=score.evaluation.item_results.data)
            for score, evaluation in zip(scores, evaluations, strict=True)
        )
        Score.objects.bulk_create(
            copied(score, evaluation_id=evaluation.pk)
            for score, evaluation in zip(scores, evaluations, strict=True)
        )
    refresh_boards(phase.competition_id)


def copied(row, **changes):
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)(**fields | {"id": None} | changes)


def build(site: Site, teams: int) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the headers of a signed-in member of a team, and a team's token for each competition."""
    os.environ["SCIBOARD_DATA_DIR"] = str(site.data)
    with local_site():
        from django.db import connection, transaction

        from sciboard.accounts.tokens import issue_token
        from tests.support.builders import Phase, client_of, make_phase, make_team, member_of

        with transaction.atomic():
            fill("large", teams)
            fill("small", teams // 10)
        make_phase("verisciqa", gold=verisciqa_gold())
        members = {one.competition.slug: member_of(make_team(one, "Newcomer")) for one in Phase.objects.all()}
        tokens = {slug: issue_token(user=user, label="benchmark") for slug, user in members.items()}
        session = client_of(members["large"]).cookies["sessionid"].value
        connection.close()
    return {"Cookie": f"sessionid={session}", "Authorization": f"Bearer {tokens['large']}"}, tokens


def milliseconds(site: Site, path: str, headers: dict[str, str]) -> float:
    started = time.perf_counter()
    site.http.get(path, headers=headers).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def report_latency(site: Site, signed_in: dict[str, str], requests: int) -> None:
    print("Latency of the large board in ms (target: p95 under 100, at most twice the small board's time)")
    for name, path in [("page", PAGE), ("API", API)]:
        for viewer, headers in [("visitor", {}), ("signed in", signed_in)]:
            pairs = [
                [milliseconds(site, path.format(slug), headers) for slug in ("large", "small")]
                for _ in range(requests)
            ]
            large, small = zip(*pairs, strict=True)
            median, p95 = statistics.median(large), statistics.quantiles(large, n=20, method="inclusive")[-1]
            print(
                f"  {name:4} {viewer:9} median {median:5.1f}  p95 {p95:5.1f}  slowest {max(large):6.1f}"
                f"  ratio {median / statistics.median(small):.2f}"
            )


def processor_seconds(site: Site) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in site.processes("gunicorn"))


def report_throughput(site: Site, seconds: int) -> None:
    print("Anonymous requests a second (target: 300)")
    for name, path in [("page", PAGE.format("large")), ("API", API.format("large")), ("home", "/")]:
        held = ["--header", f"If-None-Match: {site.http.get(path).headers['ETag']}"]
        for status, options in [(200, []), (304, held)]:
            before = processor_seconds(site)
            command = ["wrk", "-t1", "-c16", f"-d{seconds}s", *options, site.url + path]
            output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            assert "Non-2xx" not in output, output
            count = int(re.search(r"(\d+) requests in", output)[1])
            cost = 1000 * (processor_seconds(site) - before) / count
            print(f"  {name:4} {status}  {count / seconds:5.0f}  ({cost:.1f} ms of processor time each)")


def upload_times(site: Site, slug: str, token: str, files: list[bytes]) -> Iterator[tuple[float, float]]:
    """For each of some ever better files, the seconds until it is scored, and until the board shows it."""
    for content in files:
        started = time.perf_counter()
        submission = site.upload(slug, token, content).raise_for_status().json()["id"]
        accuracy = site.finished(token, submission)["metrics"]["accuracy"]
        scored = time.perf_counter() - started
        leader = site.rows(slug)[0]
        assert leader["metrics"]["accuracy"] == accuracy, "The board is stale."
        yield scored, time.perf_counter() - started


def report_uploads(site: Site, tokens: dict[str, str]) -> None:
    accuracies = (0.85, 0.9, 0.95)
    files = [predictions(ITEMS, "1", "2", accuracy) for accuracy in accuracies]
    waits = [f"{end - scored:.2f}" for scored, end in upload_times(site, "large", tokens["large"], files)]
    print(f"From scored to ranked with rank ranges, large board (target: 2 s): {', '.join(waits)} s")
    files = [predictions(VERISCIQA_ITEMS, "A", "B", accuracy) for accuracy in accuracies]
    waits = [f"{end:.2f}" for _, end in upload_times(site, "verisciqa", tokens["verisciqa"], files)]
    print(f"From upload to ranked, {VERISCIQA_ITEMS:,} VeriSciQA items (target: 2 s): {', '.join(waits)} s")


def report_memory(site: Site) -> None:
    """After more distinct views than the caches hold."""
    for one in site.http.get(API.format("large")).json()["slices"]:
        for page in range(1, 6):
            site.http.get(PAGE.format("large"), params={"slice": one["key"], "page": page}).raise_for_status()
    site.http.get(PAGE.format("large") + "charts/").raise_for_status()
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in site.processes("gunicorn"))
    peak = max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses)
    print(f"Peak memory of a web process (target: 200 MB): {peak * 1024 / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--teams", type=int, default=1000, help="The small board has a tenth as many.")
    parser.add_argument("--seconds", type=int, default=10, help="The length of each throughput trial.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        signed_in, tokens = build(site, arguments.teams)
        try:
            site.start()
            report_latency(site, signed_in, requests=20 * arguments.seconds)
            report_throughput(site, arguments.seconds)
            report_uploads(site, tokens)
            report_memory(site)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
