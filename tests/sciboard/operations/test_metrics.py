import math
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from sciboard.jobs.models import Job, Worker
from tests.support.builders import make_phase, make_team, send

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("token", "sent"), [("", ""), ("", "Bearer "), ("right", ""), ("right", "Bearer wrong")]
)
def test_metrics_are_closed_without_the_token(client, settings, token, sent):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 404


def test_metrics_give_depth_wait_and_heartbeat(client, settings):
    settings.METRICS_TOKEN = "right"
    phase = make_phase()
    first, _ = (send(phase, make_team(phase, name), 5) for name in ("Alpha", "Beta"))
    Job.objects.filter(evaluation__submission=first).update(created_at=timezone.now() - timedelta(hours=2))
    Worker.objects.create(name="gone:1", lane="quick", seen_at=timezone.now() - timedelta(hours=1))

    text = client.get("/metrics", headers={"Authorization": "Bearer right"}).text
    values = {
        family.name: {sample.labels["lane"]: sample.value for sample in family.samples}
        for family in text_string_to_metric_families(text)
    }
    assert values["sciboard_queue_depth"] == {"quick": 2, "model": 0, "general": 0}
    assert values["sciboard_workers_alive"] == {"quick": 0, "model": 0, "general": 0}
    assert values["sciboard_oldest_wait_seconds"] == pytest.approx(
        {"quick": 7200, "model": 0, "general": 0}, rel=0.05
    )
    assert values["sciboard_worker_heartbeat_age_seconds"] == pytest.approx(
        {"quick": 3600, "model": math.inf, "general": math.inf}, rel=0.05
    )
