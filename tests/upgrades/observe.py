"""Scores what is waiting in a copy of the sample site, and prints what the site then shows.

It follows the code from release to release. The expected results never do.
"""

import hashlib
import json
from pathlib import Path

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leaderboard.frozen.snapshots import from_stored
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Phase
from sciboard.jobs import leases
from sciboard.jobs.models import Job
from sciboard.submissions.models import Evaluation
from sciboard.submissions.scheduling import reconcile
from sciboard.submissions.stored import load_item_scores
from tests.support.builders import board_rows, fresh, work


def settle(phase):
    """What the sweeper and a worker do after a start, without the wait for a lease to end."""
    Job.objects.running().update(lease_until=timezone.now())
    leases.reclaim_expired()
    reconcile(phase.split)
    work()
    reconcile(phase.split)
    return fresh(phase)


def gold_of(slug):
    gold = current_gold(Phase.objects.get(competition__slug=slug).split)
    return [item.answers[0] for item in gold.items]


def main(release):
    keys = json.loads(Path(release, "expected.json").read_text())
    phase = settle(Phase.objects.get(competition__slug="sample"))
    script = Client(headers={"Host": "localhost", "Authorization": f"Bearer {keys['token']}"})
    browser = Client(headers={"Host": "localhost"})
    browser.post("/accounts/login/", keys["sign_in"])
    result = phase.results.get()
    assert browser.get(result.get_absolute_url()).status_code == 200
    current = Evaluation.objects.filter(gold=phase.split.gold, signature=phase.split.signature)
    runs = {evaluation.submission.team.name: evaluation for evaluation in current}
    for run in runs.values():
        assert script.get(f"/api/v1/submissions/{run.submission_id}").json()["status"] == "scored"

    def download(run):
        return browser.get(reverse("submission_file", args=[run.submission_id])).getvalue()

    shown = {
        "board": {
            row["name"]: [row["rank"], row["metrics"]["accuracy"]] for row in board_rows(phase, script)
        },
        "frozen": {row.name: [row.rank, row.values["accuracy"]] for row in from_stored(result.snapshot).rows},
        "gold": gold_of("sample"),
        "imported_gold": gold_of("imported"),
        "item_scores": {
            name: load_item_scores(run).columns["correct"].tolist() for name, run in runs.items()
        },
        "uploads": {name: hashlib.sha256(download(run)).hexdigest() for name, run in runs.items()},
        "password_works": browser.get("/accounts/tokens/").status_code == 200,
    }
    print(json.dumps(shown))
