"""The sweeper's part in a split's jobs. They are in `loading`, `preparing` and `split_files`."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from sciboard.competitions import split_files, splitting, track_setup  # noqa: F401  # They declare jobs.
from sciboard.competitions.models import GoldVersion, Split
from sciboard.competitions.preparing import queue_preparation
from sciboard.jobs.downloads import order
from sciboard.jobs.kinds import upkeep
from sciboard.jobs.models import Job, Priority
from sciboard.jobs.queueing import delete_jobs
from scoring import Refusal

_RETRY_AFTER = timedelta(hours=1)


@upkeep
def prepare_gold_in_use() -> None:
    in_use = GoldVersion.objects.filter(Q(split__gold=F("pk")) | Q(split__pending_gold=F("pk")))
    for version in in_use.select_related("split__track"):
        with suppress(Refusal):
            queue_preparation(version)


@upkeep
def build_split_files() -> None:
    """Before anybody asks for them. Those that no split gives out any more are deleted."""
    kinds = (split_files.build_template, split_files.build_inputs, split_files.build_images)
    jobs = Job.objects.filter(kind__in=[kind.name for kind in kinds])
    failed = Q(state=Job.State.FAILED, finished_at__lt=timezone.now() - _RETRY_AFTER)
    lacks_checksum = Q(state=Job.State.DONE) & ~Q(result__has_key="sha256")
    if (to_build_again := jobs.filter(failed | lacks_checksum)).exists():
        delete_jobs(to_build_again)
    # Listed first, so that a file which is ordered meanwhile does not count as obsolete.
    present = dict(jobs.values_list("identity", "pk"))
    on_data_page = Q(release__is_listed=True) | Q(release=None, gold_is_public=True, parts=None)
    given_out = Split.objects.filter(Q(phases__is_archived=False) | on_data_page).exclude(gold=None)
    for split in given_out.distinct().select_related("track"):
        with suppress(Refusal):
            downloads = [split_files.template_download(split), split_files.inputs_download(split)]
            if split.images.exists():
                downloads.append(split_files.images_download(split))
            for download in downloads:
                if not present.pop(download.identity, None):
                    download.priority = Priority.IDLE
                    order(download)
    if present:
        delete_jobs(Job.objects.finished().filter(pk__in=present.values()))
