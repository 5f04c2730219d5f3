"""Where each of many queued runs stands in line."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from sciboard.jobs.models import Job
from sciboard.jobs.queueing import Wait, lane_wait
from sciboard.submissions.models import Submission
from sciboard.submissions.status import current_evaluation


def waits_of(submissions: Iterable[Submission]) -> dict[Job, Wait]:
    """What `wait_of` says of each of their queued jobs, in two queries for each lane."""
    jobs = [one.job for one in map(current_evaluation, submissions) if one and one.status == Job.State.QUEUED]
    waits: dict[Job, Wait] = {}
    for lane in {job.lane for job in jobs}:
        own = [job for job in jobs if job.lane == lane]
        not_behind = Job.objects.in_line(lane).filter(priority__lte=max(job.priority for job in own))
        line, wait = list(not_behind.values_list("priority", "turn")), lane_wait(lane, place=0)
        waits |= {job: replace(wait, place=bisect_left(line, (job.priority, job.turn)) + 1) for job in own}
    return waits
