"""One run of a job, as its kind's function sees it."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.db.models import Q

from sciboard.jobs import leases
from sciboard.jobs.kinds import Outcome
from sciboard.jobs.models import Job, JobQuerySet, Lane


class Interrupted(Exception):
    """The job was cancelled, or is no longer this worker's. What it has begun is undone."""


class TryLater(Exception):
    """Puts the job back in line after a pause. The kind decides how often."""

    def __init__(self, reason: str = "", seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


class ChangeLane(Exception):
    """Puts the job in another lane's line, at no cost in attempts."""

    def __init__(self, lane: Lane) -> None:
        super().__init__(lane)
        self.lane = lane


class Divide(Exception):
    """Leaves the work to these jobs, each with its data. Once they are done, this one runs again."""

    def __init__(self, step: str, parts: Sequence[tuple[Job, bytes]], found: bytes) -> None:
        super().__init__(step)
        self.step, self.parts, self.found = step, parts, found


class Attempt:
    def __init__(self, job: Job, on_progress: Callable[[], None] = lambda: None) -> None:
        self.job = job
        self.step = "Starting"
        self.percent: int | None = None
        #: How long it may show no progress before it counts as hung.
        self.patience_seconds = float(settings.STALL_SECONDS)
        self.is_interrupted = False
        #: The jobs that this worker cannot start for now.
        self.passed_over = Q()
        self._on_progress = on_progress

    def progress(self, step: str, done: int = 0, total: int = 0) -> None:
        """Without a total, pages show no percentage."""
        self.step, self.percent = step[:200], percent_of(done, total) if total else None
        self._on_progress()
        if self.is_interrupted:
            raise Interrupted

    def waiting_jobs(self) -> JobQuerySet:
        """Those that this worker could start in its place."""
        return Job.objects.in_line(self.job.lane).exclude(self.passed_over)

    def allow_silence(self, seconds: float) -> None:
        """For a job with a long step that reports no progress."""
        self.patience_seconds = settings.STALL_SECONDS + seconds
        self._on_progress()

    def checkpoint(self, outcome: Outcome) -> None:
        """Record what is achieved so far, in the transaction that achieves it."""
        if not leases.renew(self.job, result=outcome) or leases.is_cancelling(self.job):
            raise Interrupted
        self.job.result = outcome

    def finish(self, outcome: Outcome) -> Outcome:
        """Call it in the transaction that stores the job's effect, where that must happen only once."""
        if not leases.finish(self.job, outcome):
            raise Interrupted
        return outcome


def percent_of(done: int, total: int) -> int:
    return max(0, min(100, 100 * done // total)) if total else 0
