from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from django.db import connection

from sciboard.errors import QuotaUsed
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Submission
from sciboard.submissions.quota import quota_of
from scoring import Refusal
from tests.support.builders import gold_bytes, make_phase, make_team, send, upload_of

pytestmark = pytest.mark.django_db
NOON = datetime(2025, 5, 1, 12, tzinfo=UTC)


def test_a_refused_file_and_a_repeat_cost_nothing():
    phase = make_phase(total_quota=1)
    team = make_team(phase, "Alpha")
    with pytest.raises(Refusal):
        submit(phase=phase, team=team, upload=upload_of(b"nonsense"))
    assert send(phase, team, 5) == send(phase, team, 5)
    with pytest.raises(QuotaUsed, match="all its submissions"):
        send(phase, team, 6)


def test_a_quota_day_ends_at_midnight_in_the_zone_of_the_phase():
    # Midnight Anywhere on Earth is noon in UTC.
    phase = make_phase(daily_quota=1, time_zone="Etc/GMT+12")
    team = make_team(phase, "Alpha")
    send(phase, team, 1, received_at=NOON - timedelta(hours=23))
    with pytest.raises(QuotaUsed, match="2025-05-01 at 12:00:00 UTC"):
        send(phase, team, 2, received_at=NOON - timedelta(seconds=1))
    assert send(phase, team, 2, received_at=NOON).number == 2


def test_extra_submissions_are_good_beyond_either_limit_and_only_once():
    phase = make_phase(daily_quota=1, total_quota=2)
    team = make_team(phase, "Alpha")
    team.grants.create(phase=phase, extra_submissions=1)
    assert quota_of(team, phase, NOON).remaining == 2
    assert [send(phase, team, right, received_at=NOON).charge for right in (1, 2)] == ["quota", "extra"]
    assert quota_of(team, phase, NOON).remaining == 0
    assert quota_of(team, phase, NOON + timedelta(days=1)).remaining == 1


@pytest.mark.django_db(transaction=True)
def test_twenty_simultaneous_uploads_against_a_quota_of_three_give_three():
    phase = make_phase(gold=gold_bytes(20), total_quota=3)
    team = make_team(phase, "Alpha")
    together = Barrier(20)

    def attempt(right):
        together.wait()
        try:
            return send(phase, team, right, items=20).number
        except QuotaUsed:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as threads:
        numbers = list(threads.map(attempt, range(20)))
    assert sorted(filter(None, numbers)) == [1, 2, 3]
    assert Submission.objects.count() == 3
