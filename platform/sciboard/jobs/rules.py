"""Who may see, cancel and retry a job."""

from django.core.exceptions import ValidationError

from sciboard.accounts.models import Viewer
from sciboard.jobs.kinds import declarations
from sciboard.jobs.models import Job


def can_manage_job(viewer: Viewer, job: Job) -> bool:
    if not job.scope:
        return viewer.is_authenticated and job.owner_id == viewer.pk
    name, _, pk = job.scope.partition(":")
    return declarations().scope_rules[name](viewer, int(pk))


def job_with_key(key: object, viewer: Viewer) -> Job | None:
    """If the viewer manages it."""
    try:
        job = Job.objects.get(key=str(key))
    except (Job.DoesNotExist, ValidationError):
        return None
    return job if can_manage_job(viewer, job) else None
