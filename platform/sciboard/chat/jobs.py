"""The sweeper's part in the jobs that ask a model."""

from django.conf import settings

from sciboard.jobs.kinds import upkeep
from sciboard.jobs.models import Job, Lane


@upkeep
def release_stranded_jobs() -> None:
    """A site without endpoints has no workers in their lane. In another, each job can say what it lacks."""
    stranded = Job.objects.filter(lane=Lane.ENDPOINT, state=Job.State.QUEUED)
    if not settings.ENDPOINTS and stranded.exists():
        stranded.update(lane=Lane.GENERAL)
