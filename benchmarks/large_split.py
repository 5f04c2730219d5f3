"""Every page and download of a split of 200,000 items: its first and second time, and its queries.

    python benchmarks/large_split.py [--items 200000] [--data FOLDER]

The pages are requested in one process, through Django's test client. Times are processor seconds. The caches
fill as it goes, so a page's first time holds what no page above it has needed. The method is in
docs/performance.md.
"""

import argparse
import logging
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sciboard.cli.site import local_site

QUESTIONS_ON_A_FIGURE = 4
#: The first is a human row, and the others are teams.
ACCURACIES = (0.9, 0.8, 0.7, 0.6)


def gold(items: int):
    from scoring import Gold, Item

    def fields(n: int) -> dict[str, object]:
        figure = n // QUESTIONS_ON_A_FIGURE
        return {
            "question": f"Which of the methods in figure {figure} is the best under condition {n}?",
            "options": [f"Method {n % 97 + option}" for option in range(4)],
            "image": f"{figure}.png",
            "domain": f"Domain {figure % 20}",
            "figure_type": f"Type {figure % 12}",
        }

    return Gold(tuple(Item(str(n), ("ABCD"[n % 4],), fields(n)) for n in range(items)))


def predictions(items: int, accuracy: float) -> bytes:
    draw = random.Random(accuracy)
    rows = (
        f"{n},{'ABCD'[(n + (draw.random() > accuracy) * draw.randint(1, 3)) % 4]}\n" for n in range(items)
    )
    return ("id,prediction\n" + "".join(rows)).encode()


def build(items: int) -> None:
    """A phase with hidden gold and a private part, with scored runs and an error analysis."""
    from sciboard.competitions.creation import create_open_competition
    from sciboard.competitions.models import Phase
    from sciboard.submissions.references import add_scored_reference
    from tests.support.builders import fresh, make_organizer, make_team, submit, upload_of, work
    from tests.support.studies import make_study, save

    [phase] = create_open_competition(
        slug="large", title="Large", benchmark_name="verisciqa", golds={"test": gold(items)}
    )
    Phase.objects.update(public_percent=50, shown_breakdowns=["domain"])
    phase = fresh(phase)
    human, *uploads = (upload_of(predictions(items, accuracy)) for accuracy in ACCURACIES)
    add_scored_reference(phase=phase, name="People", kind="human", upload=human)
    runs = [
        submit(phase=phase, team=make_team(phase, f"Team {n}"), upload=one) for n, one in enumerate(uploads)
    ]
    work()
    _, [person] = make_study(phase, "errors", [make_organizer(phase)], run=fresh(runs[0]), sample_figures=100)
    for assignment in person.assignments.all()[:5]:
        save(assignment, types=["Other"])


def build_downloads(split) -> None:
    """As the sweeper has a worker do after each change."""
    from sciboard.competitions import split_files
    from sciboard.jobs.downloads import order
    from tests.support.builders import work

    for download in (split_files.template_download, split_files.inputs_download, split_files.images_download):
        order(download(split), owner=None)
    work()


def pages(phase) -> Iterator[tuple[str, str]]:
    """Each one's viewer and address."""
    slug, study = phase.competition.slug, phase.studies.get()
    first, second = phase.submissions.exclude(team=None).order_by("pk").values_list("pk", flat=True)[:2]
    board, panel = phase.get_absolute_url(), f"/organize/{slug}/"
    last = phase.split.gold.item_count - 1
    browsing = [
        "",
        "?page=5000",
        "?q=method+best+7",
        "?by-domain=Domain+3",
        f"item/?id={last}",
        "statistics/",
    ]
    with_gold = ["?show=unsolved", f"?run={first}&show=wrong"]
    results = [f"/runs/{first}/", f"{board}compare/?a={first}&b={second}"]
    sees_gold = {"visitor": phase.split.gold_is_public, "organizer": True}
    for viewer in sees_gold:
        explorer = [f"{board}data/{query}" for query in browsing + with_gold * sees_gold[viewer]]
        yield from ((viewer, address) for address in ["/", board, *explorer, *results])
    files = ["charts/", "board.csv", "template.csv", "inputs.json", "images.zip"]
    yield from (("visitor", board + name) for name in files)
    yield from (("visitor", address) for address in ["/api/v1/competitions", f"/api/v1{board}leaderboard"])
    own = [
        f"/competitions/{slug}/team/",
        f"{board}submit/",
        f"/submissions/{first}/",
        f"/api/v1{board}submissions",
    ]
    yield from (("team", address) for address in own)
    if phase.split.gold_is_public:
        yield "team", f"{board}data/report/?id={last}"
        yield from (("agent", f"/{slug}/{route}") for route in ["num_tasks", "task", "tasks"])
    of_split = ["", "new-phase/", "gold/", "gold/items/", "gold/items/?q=method+7", f"gold/item/?id={last}"]
    organizing = [
        *("", "data/", "submissions/", "review/", f"phases/{phase.slug}/", f"phases/{phase.slug}/rows/"),
        *(f"splits/{phase.split_id}/{page}" for page in of_split),
        *(f"studies/new/{phase.slug}/errors/", f"studies/{study.pk}/"),
    ]
    yield from (("organizer", panel + page) for page in organizing)
    yield "organizer", f"/studies/{study.pk}/"
    yield "organizer", study.assignments.first().get_absolute_url()


def timed(client, address: str, body: dict[str, object] | None) -> tuple[float, int]:
    """Processor seconds, and queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    started = time.process_time()
    with CaptureQueriesContext(connection) as queries:
        response = client.post(address, body, "application/json") if body else client.get(address)
        response.getvalue()
    assert response.status_code == 200, (address, response.status_code)
    return time.process_time() - started, len(queries)


def measure(gold_is_public: bool) -> None:
    from django.test import Client

    from sciboard.accounts.tokens import issue_token
    from sciboard.competitions.models import Phase
    from tests.support.builders import client_of, member_of

    phase = Phase.objects.get()
    member = member_of(phase.competition.teams.first())
    clients = {
        "visitor": Client(),
        "team": client_of(member),
        "agent": Client(headers={"X-API-Key": issue_token(user=member, label="benchmark")}),
        "organizer": client_of(phase.competition.organizers.get()),
    }
    print(f"\n{phase.split.gold.item_count:,} items, {'public' if gold_is_public else 'hidden'} gold")
    print("  first  second  queries  viewer     address")
    slowest = 0.0
    for viewer, address in pages(phase):
        body = {"split": phase.split.name, "index": -1} if viewer == "agent" else None
        (first, first_queries), (second, queries) = (timed(clients[viewer], address, body) for _ in range(2))
        slowest = max(slowest, second)
        print(f"{first:7.2f} {second:7.2f}  {first_queries:3} {queries:3}  {viewer:10} {address}", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"Slowest second time (target: 1 s): {slowest:.2f} s. Peak memory: {peak:.0f} MB")


def prepare(items: int, gold_is_public: bool) -> None:
    from django.utils import timezone

    from sciboard.competitions.changes import refresh_boards
    from sciboard.competitions.models import Phase, Split

    if not Phase.objects.exists():
        build(items)
    Split.objects.update(gold_is_public=gold_is_public)
    Phase.objects.update(reveal_at=timezone.now() if gold_is_public else None)
    refresh_boards(Phase.objects.get().competition_id)
    build_downloads(Split.objects.get())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--items", type=int, default=200_000)
    parser.add_argument("--data", type=Path, help="Keep the site in this folder, or reuse the one there.")
    parser.add_argument("--gold", choices=["hidden", "public"], help="By default, one after the other.")
    parser.add_argument("--step", choices=["prepare", "measure"], help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.step:
        os.environ["SCIBOARD_DATA_DIR"] = str(arguments.data)
        with local_site():
            from django.conf import settings

            settings.ALLOWED_HOSTS.append("testserver")
            logging.disable(logging.INFO)
            is_public = arguments.gold == "public"
            prepare(arguments.items, is_public) if arguments.step == "prepare" else measure(is_public)
        return
    with tempfile.TemporaryDirectory() as folder:
        # A process for each step, so that each measurement starts with empty caches.
        for visibility in [arguments.gold] if arguments.gold else ["hidden", "public"]:
            options = [
                "--items",
                str(arguments.items),
                "--data",
                arguments.data or folder,
                "--gold",
                visibility,
            ]
            for step in ("prepare", "measure"):
                subprocess.run([sys.executable, __file__, *options, "--step", step], check=True)


if __name__ == "__main__":
    main()
