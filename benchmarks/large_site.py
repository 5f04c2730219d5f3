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
from datetime import UTC, datetime, timedelta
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
    from django.db import connection
    from django.db.models import Max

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
    scores = Score.objects.filter(evaluation__submission__phase=phase).order_by("evaluation__submission")
    graded = list(scores.values_list("evaluation", "evaluation__job", "evaluation__submission", "pk"))
    others = (Team(competition=phase.competition, name=f"Sample team {n}") for n in range(1, teams))
    # A copy has the same id in every table.
    last_id = max(
        model.objects.aggregate(last=Max("pk"))["last"] for model in (Job, Submission, Evaluation, Score)
    )
    draw, now, copies = random.Random(teams), datetime.now(UTC).replace(tzinfo=None), []
    for n, team in enumerate(Team.objects.bulk_create(others), start=1):
        chosen = draw.choices(graded[: 1 + n * GRADED_FILES // teams], k=RUNS_OF_A_TEAM)
        for number, sources in enumerate(chosen, start=1):
            received_at = str(now - timedelta(days=30 * draw.random()))
            copies.append(
                (last_id + len(copies) + 1, team.pk, number, received_at, uuid.uuid4().hex, *sources)
            )

    # In SQL, as the ORM would take five minutes for 10,000 teams.
    def copy(model, source: str, **changes: str) -> None:
        table, key = model._meta.db_table, model._meta.pk.column
        columns = {one.column: f'old."{one.column}"' for one in model._meta.concrete_fields} | {key: "new.id"}
        columns |= {name: f"new.{value}" for name, value in changes.items()}
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(map(connection.ops.quote_name, columns))}) "
            f"SELECT {', '.join(columns.values())} FROM new "
            f"CROSS JOIN {table} old ON old.{key} = new.{source}"
        )

    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMP TABLE new (id, team, number, at, key, evaluation, job, submission, score)"
        )
        cursor.executemany(f"INSERT INTO new VALUES ({', '.join(['%s'] * 9)})", copies)
        copy(Submission, "submission", team_id="team", number="number", received_at="at")
        copy(Job, "job", key="key")
        copy(Evaluation, "evaluation", submission_id="id", job_id="id")
        copy(ItemResults, "evaluation")
        copy(Score, "score", evaluation_id="id")
        cursor.execute("DROP TABLE new")
    refresh_boards(phase.competition_id)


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
    print("Latency of the large board in ms (target: p95 under 50, at most twice the small board's time)")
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


def processor_seconds(site: Site, word: str = "gunicorn") -> float:
    return sum(sum(process.cpu_times()[:2]) for process in site.processes(word))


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


def report_uploads(site: Site, token: str) -> None:
    print(f"From upload to ranked, {VERISCIQA_ITEMS:,} VeriSciQA items (target: 2 s)")
    for accuracy in (0.75, 0.8, 0.85, 0.9, 0.95):
        content = predictions(VERISCIQA_ITEMS, "A", "B", accuracy)
        started = time.perf_counter()
        submission = site.upload("verisciqa", token, content).raise_for_status().json()["id"]
        accepted = time.perf_counter()
        metrics = site.finished(token, submission)["metrics"]
        scored = time.perf_counter()
        assert site.rows("verisciqa")[0]["metrics"]["accuracy"] == metrics["accuracy"], "The board is stale."
        ranked = time.perf_counter()
        print(
            f"  {ranked - started:.2f} s: checking {accepted - started:.2f}, "
            f"scoring {scored - accepted:.2f}, the board {ranked - scored:.2f}"
        )


def peak_megabytes(site: Site) -> float:
    """Of the largest web process."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in site.processes("gunicorn"))
    return max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6


def wait_until_idle(site: Site) -> float:
    """The workers are still starting when the web server answers. Returns the seconds that they took."""
    started, used = time.perf_counter(), 0.0
    while (now := processor_seconds(site, "")) > used + 0.1:
        used = now
        time.sleep(0.5)
    return time.perf_counter() - started - 0.5


def report_memory(site: Site) -> None:
    """After more distinct views than the caches hold."""
    for one in site.http.get(API.format("large")).json()["slices"]:
        for page in range(1, 6):
            site.http.get(PAGE.format("large"), params={"slice": one["key"], "page": page}).raise_for_status()
    site.http.get(PAGE.format("large") + "charts/").raise_for_status()
    print(f"Peak memory of a web process (target: 200 MB): {peak_megabytes(site):.0f} MB")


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
            wait_until_idle(site)
            report_latency(site, signed_in, requests=20 * arguments.seconds)
            report_throughput(site, arguments.seconds)
            report_uploads(site, tokens["verisciqa"])
            report_memory(site)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
