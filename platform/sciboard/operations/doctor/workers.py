"""Checks of the workers and their queue."""

import os
import socket
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from sciboard.competitions.models import Track
from sciboard.jobs.models import Job, Worker, WorkerQuerySet, lanes_in_use
from sciboard.operations.doctor.findings import Finding, fault, ok, warning
from sciboard.operations.lanes import LaneState, lane_states
from scoring import ModelUnavailable, benchmark_names
from scoring.benchmark import no_progress
from scoring.metrics.bertscore import MODELS, model_named
from scoring.metrics.bertscore.files import FOLDER_VARIABLE, fetch_model

_PATIENCE = timedelta(minutes=1)
_RESTART = "Restart the workers. Nothing is lost."


def check_workers() -> Finding:
    return _lanes_served_by(Worker.objects.alive())


def check_workers_here() -> Finding:
    return _lanes_served_by(Worker.objects.alive().filter(name__startswith=f"{socket.gethostname()}:"))


def _lanes_served_by(workers: WorkerQuerySet) -> Finding:
    lanes = list(workers.values_list("lane", flat=True))
    if unserved := [lane for lane in lanes_in_use() if lane not in lanes]:
        return fault(
            f"No worker serves the {' or the '.join(unserved)} lane.",
            "Start `sciboard serve` or `sciboard worker`. If one runs, read its log and check its clock.",
        )
    return ok(f"{len(lanes)} worker processes are alive.")


def check_model() -> Finding:
    """The workers' word counts, as they may be on other machines. Nothing is downloaded here."""
    benchmarks = (track.benchmark for track in Track.objects.filter(benchmark_name__in=benchmark_names()))
    needed = sorted({one.bertscore_model for one in benchmarks if one.needs_bertscore})
    if os.environ.get(FOLDER_VARIABLE) and (reasons := _faults_of_folder(needed)):
        return fault(f"The copy in {FOLDER_VARIABLE} cannot be used.", " ".join(reasons))
    if delayed := Worker.objects.alive().exclude(delay="").first():
        doing, _, obstacle = delayed.delay.partition(". ")
        text = f"{delayed.name}: {doing}."
        return fault(text, obstacle) if obstacle else warning(text, "Wait: scoring starts by itself.")
    if not needed:
        return ok("No competition needs one.")
    return ok(f"No worker is waiting for {' or '.join(needed)}. Each fetches a model when first needed.")


def _faults_of_folder(needed: list[str]) -> list[str]:
    """Until a competition needs one, any of the models will do."""
    reasons = []
    for name in needed or MODELS:
        try:
            fetch_model(no_progress, model_named(name))
        except ModelUnavailable as reason:
            reasons.append(str(reason))
        else:
            if not needed:
                return []
    return reasons if needed else reasons[:1]


def check_evaluations() -> Finding:
    lanes = lane_states()
    if abandoned := Job.objects.filter(lease_until__lt=timezone.now() - _PATIENCE).count():
        return fault(
            f"Stuck with a worker that is gone, and no sweeper takes them back: {abandoned}.", _RESTART
        )
    if stuck := next(filter(_stands_still, lanes), None):
        minutes = stuck.oldest_wait_seconds / 60
        return fault(
            f"Stuck in the {stuck.name} lane, for up to {minutes:,.0f} min: {stuck.queued}.",
            f"Fix the faults above, and give every machine the same REDIS_URL. {_RESTART}",
        )
    if failed := sum(lane.failed for lane in lanes):
        return warning(
            f"Failed: {failed}.", "Organizers see why in their panel, and can try them again there."
        )
    return ok(f"{sum(lane.queued for lane in lanes)} waiting, {sum(lane.running for lane in lanes)} running.")


def _stands_still(lane: LaneState) -> bool:
    if lane.running or lane.oldest_wait_seconds < _PATIENCE.total_seconds():
        return False
    lately = timezone.now() - _PATIENCE
    moved = Job.objects.filter(Q(started_at__gt=lately) | Q(finished_at__gt=lately), lane=lane.name)
    return not (moved.exists() or Worker.objects.alive().filter(lane=lane.name).exclude(delay="").exists())
