"""Boards that get a new leader every second while they are read, measured against a real `sciboard serve`.

    python -m benchmarks.changing_board [--teams 10000] [--seconds 60] [--rate 40]

It needs Linux's /proc. The method is in docs/performance.md.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx

from benchmarks.large_site import API, ITEMS, PAGE, build, milliseconds, peak_megabytes, wait_until_idle
from tests.support.site import Site

#: More than any generated file has right.
FIRST_LEAD = 850
#: Results that are followed by one request on a quiet site.
LONE_RESULTS = 15


def members_of(slug: str, teams: int) -> list[dict[str, str]]:
    """The headers of a signed-in member of each of the weakest teams, whose rise moves every row."""
    from sciboard.teams.models import Membership, Team
    from tests.support.builders import client_of, make_user

    members = []
    for team in Team.objects.filter(competition__slug=slug).order_by("pk")[1 : 1 + teams]:
        client = client_of(
            Membership.objects.create(competition=team.competition, team=team, user=make_user()).user
        )
        cookie = f"sessionid={client.cookies['sessionid'].value}"
        members.append({"Cookie": cookie, "Authorization": client.defaults["HTTP_AUTHORIZATION"]})
    return members


def take_the_lead(site: Site, slug: str, member: dict[str, str], right: int) -> int:
    """Returns the id of the run as soon as it is scored."""
    content = "id,prediction\n" + "".join(f"{n},{1 if n < right else 2}\n" for n in range(ITEMS))
    token = member["Authorization"].removeprefix("Bearer ")
    run = site.upload(slug, token, content.encode()).raise_for_status().json()["id"]
    assert site.finished(token, run)["status"] == "scored"
    return run


def send_results(
    site: Site, slug: str, members: list[dict[str, str]], seconds: int
) -> list[tuple[float, float]]:
    """One each second. For each, the seconds until the board had it: from the upload, and from `scored`."""
    start = time.perf_counter()

    def send(number: int) -> tuple[float, float]:
        time.sleep(max(0, start + number - time.perf_counter()))
        right, sent = FIRST_LEAD + LONE_RESULTS + 1 + number, time.perf_counter()
        take_the_lead(site, slug, members[(LONE_RESULTS + 1 + number) % len(members)], right)
        scored = time.perf_counter()
        assert right / ITEMS in [row["metrics"]["accuracy"] for row in site.rows(slug)], "The board is stale."
        return time.perf_counter() - sent, time.perf_counter() - scored

    with ThreadPoolExecutor(8) as threads:
        return list(threads.map(send, range(seconds)))


def read(
    site: Site, views: dict[str, tuple[str, dict[str, str]]], seconds: int, rate: int
) -> dict[str, list[float]]:
    """One request at a time, in a random order. The connections are many, so that every process gets some."""
    clients = [httpx.Client(base_url=site.url, trust_env=False, timeout=60, verify=False) for _ in range(16)]
    times, draw, start = defaultdict(list), random.Random(0), time.perf_counter()
    for number in range(seconds * rate):
        time.sleep(max(0, start + number / rate - time.perf_counter()))
        if (asked := time.perf_counter()) > start + seconds:
            break
        name, (path, headers) = draw.choice(list(views.items()))
        draw.choice(clients).get(path, headers=headers).raise_for_status()
        times[name].append(1000 * (time.perf_counter() - asked))
    for client in clients:
        client.close()
    return {name: times[name] for name in views if name in times}


def p95(times: list[float]) -> float:
    return sorted(times)[len(times) * 95 // 100]


def measure(site: Site, slug: str, teams: int, seconds: int, rate: int) -> dict[str, float]:
    """Prints the latencies, and returns the figures that may grow with the teams."""
    from sciboard.competitions.changes import refresh_boards
    from sciboard.competitions.models import Competition

    members = members_of(slug, LONE_RESULTS + 1 + seconds)
    member, page, api = members[0], PAGE.format(slug), API.format(slug)
    site.start()
    first = milliseconds(site, page, {})
    starting = first / 1000 + wait_until_idle(site)
    print(f"{teams:,} teams. The first request takes {first:.0f} ms. The workers start for {starting:.1f} s")

    rebuilds, updates = [], []
    for _ in range(3):
        refresh_boards(Competition.objects.get(slug=slug).pk)
        rebuilds.append(milliseconds(site, page, member))
    for number in range(1 + LONE_RESULTS):
        run = take_the_lead(site, slug, members[number % len(members)], FIRST_LEAD + number)
        updates.append(milliseconds(site, page, member))
    views = {
        f"{name}, {viewer}": (path, headers)
        for name, path in [("page", page), ("API", api), ("overview", f"/competitions/{slug}/")]
        for viewer, headers in [("visitor", {}), ("signed in", member)]
    }
    views["a run's status and rank"] = (
        f"/submissions/{run}/",
        members[number % len(members)] | {"HX-Request": "true"},
    )
    # Each process builds the board once.
    read(site, views, 5 + teams // 1000, rate)

    with ThreadPoolExecutor(1) as thread:
        results = thread.submit(send_results, site, slug, members, seconds)
        times = read(site, views, seconds, rate)
        from_upload, from_scored = zip(*results.result(), strict=True)
    times["all"] = [one for own in times.values() for one in own]
    print(f"  {len(times['all']):,} requests beside {seconds} results, in ms (1,000 teams: p95 under 50)")
    for name, own in times.items():
        print(f"    {name:24} median {median(own):5.1f}  p95 {p95(own):6.1f}  slowest {max(own):6.0f}")
    print(
        f"  Shown within {max(from_upload):.2f} s of upload (target: 2), {max(from_scored):.2f} s of scored"
    )
    return {
        "Signed-in page after a new leader, ms": median(updates),
        "The same, built from nothing, ms": median(rebuilds),
        "p95 of all requests, ms": p95(times["all"]),
        "Peak memory of a web process, MB": peak_megabytes(site),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--teams", type=int, default=10_000, help="The small board has a tenth as many.")
    parser.add_argument("--seconds", type=int, default=60, choices=range(2, 121), metavar="2..120")
    parser.add_argument("--rate", type=int, default=40, help="The readers' requests a second.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site, figures = Site(Path(folder)), []
        build(site, arguments.teams)
        for slug, teams in [("small", arguments.teams // 10), ("large", arguments.teams)]:
            try:
                figures.append(measure(site, slug, teams, arguments.seconds, arguments.rate))
            finally:
                site.stop()
    print("With ten times the teams (target: a ratio of 10 at most)")
    for name, small in figures[0].items():
        print(f"  {name:40} {small:6.0f} {figures[1][name]:6.0f}  ratio {figures[1][name] / small:.1f}")


if __name__ == "__main__":
    main()
