"""One night: the uploads, the faults in turn, and the report."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from itertools import chain

from django.utils import timezone

from benchmarks.drill import checks
from benchmarks.drill.faults import Strike, faults_of
from benchmarks.drill.teams import QUOTA, SLUG, enrol, send_in_turn, sleep_until
from sciboard.submissions.models import Evaluation
from tests.support import marked_grader
from tests.support.builders import make_phase
from tests.support.site import eventually

UPLOADS_OF_A_TEAM = 4
#: The share of the time that lies before the deadline.
IN_TIME = 0.9


def run_night(site, holds, postgres, redis, *, teams, seconds, seed):
    """Returns what went wrong."""
    draw = random.Random(seed)
    phase = make_phase(SLUG, benchmark=marked_grader.NAME, gold=marked_grader.gold_file(), total_quota=QUOTA)
    racing = [enrol(phase, f"Sample team {n}", draw, uploads=UPLOADS_OF_A_TEAM) for n in range(teams)]
    strikes = {
        fault: Strike(site, holds, postgres, redis, *_exempt_uploads(phase, n, draw), fault.__doc__)
        for n, fault in enumerate(faults_of(embedded=postgres is None))
    }
    site.start()
    start, length = timezone.now(), timedelta(seconds=seconds)
    phase.closes_at = start + IN_TIME * length
    phase.save(update_fields=["closes_at"])
    with ThreadPoolExecutor(teams) as pool:
        sending = [
            pool.submit(send_in_turn, site, own, sorted(start + draw.random() * length for _ in own))
            for own in racing
        ]
        for n, (fault, strike) in enumerate(strikes.items()):
            # In the first half, as the last faults take long.
            sleep_until(start + length * n / len(strikes) / 2)
            fault(strike)
    for team in sending:
        team.result()
    with suppress(AssertionError):
        eventually(lambda: not Evaluation.objects.unfinished().exists(), 90)

    raced = list(chain(*racing))
    exempt = [upload for strike in strikes.values() for upload in (strike.victim, strike.follower)]
    _report(raced, strikes.values(), start)
    return [
        *checks.answers(raced, phase.closes_at),
        *checks.stored(raced + exempt),
        *checks.board(site.rows(SLUG), raced + exempt),
        *checks.recoveries(strikes.values()),
    ]


def _exempt_uploads(phase, number, draw):
    """A fault's own two teams have a later deadline, so that every fault finds work to hit."""
    for name in (f"Sample victim {number}", f"Sample follower {number}"):
        yield from enrol(phase, name, draw, uploads=1)
        team = phase.competition.teams.get(name=name)
        phase.grants.create(team=team, closes_at=timezone.now() + timedelta(hours=1))


def _report(raced, strikes, start):
    verdicts = [upload.answers[-1] for upload in raced]
    print(
        f"{len(raced)} uploads: {verdicts.count(202)} accepted, {verdicts.count(429)} over the quota, "
        f"{verdicts.count(403)} late; {sum(len(upload.answers) > 1 for upload in raced)} were sent again. "
        f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.\n"
    )
    print(
        "| Fault | At (s) | Next upload scored after (s) | Hit upload scored after (s) |\n|---|---|---|---|"
    )
    for strike in strikes:
        waits = (checks.seconds_to_score(strike, upload) for upload in (strike.follower, strike.victim))
        at = (strike.at - start).total_seconds()
        print(f"| {strike.name} | {at:.0f} | {' | '.join(f'{wait:.1f}' for wait in waits)} |")
    print()
