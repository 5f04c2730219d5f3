"""The queue's figures, for Prometheus."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily

from sciboard.operations.lanes import lane_states

# Each gauge's field of `LaneState`, and its meaning.
_GAUGES = {
    "queue_depth": ("queued", "Jobs that wait for a worker."),
    "oldest_wait_seconds": ("oldest_wait_seconds", "The age of the oldest job that waits."),
    "evaluations_running": ("running", "Jobs that are running."),
    "evaluations_failed": ("failed", "Evaluations that were given up on."),
    "workers_alive": ("workers", "Worker processes with a recent heartbeat."),
    "worker_heartbeat_age_seconds": ("heartbeat_age_seconds", "The age of the latest heartbeat."),
}


class _Queue:
    def collect(self) -> Iterator[GaugeMetricFamily]:
        lanes = lane_states()
        for name, (field, meaning) in _GAUGES.items():
            gauge = GaugeMetricFamily(f"sciboard_{name}", meaning, labels=["lane"])
            for lane in lanes:
                gauge.add_metric([lane.name], getattr(lane, field))
            yield gauge


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        return JsonResponse({"detail": "Send SCIBOARD_METRICS_TOKEN as a bearer token."}, status=404)
    return HttpResponse(generate_latest(_Queue()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
