"""Building a competition's archive."""

from collections.abc import Iterator

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils import timezone

from leaderboard.exports.archive import ANY_ORGANIZER, archive_chunks, caveats
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import competition_scope, is_organizer
from sciboard.jobs.downloads import as_download, download_kind
from sciboard.jobs.models import Job
from sciboard.web.addresses import absolute_url
from scoring.benchmark import Progress


def archive_download(request: HttpRequest, competition: Competition) -> Job:
    """For a viewer who may read the archive."""
    for_organizers = is_organizer(request.user, competition)
    # Time alone reveals a phase or closes it, and the archive states its date.
    phases = [(phase.state, phase.is_revealed) for phase in competition.phases.all()]
    job = build_archive.job(
        f"{competition.slug}-archive.zip",
        competition_scope(competition.pk),
        competition_id=competition.pk,
        for_organizers=for_organizers,
        address=absolute_url(request, competition.get_absolute_url()),
        state=[str(competition.revision), str(timezone.now().date()), phases, list(caveats(competition))],
    )
    return as_download(job, subject=f"{competition.pk}-{'organizers' if for_organizers else 'public'}")


@download_kind("build_archive")
def build_archive(
    progress: Progress, *, competition_id: int, for_organizers: bool, address: str, state: object
) -> Iterator[bytes]:
    viewer = ANY_ORGANIZER if for_organizers else AnonymousUser()
    return archive_chunks(viewer, Competition.objects.get(pk=competition_id), address, progress)
