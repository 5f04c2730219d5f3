"""Files that a job builds once and that many then download."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any, Concatenate, Unpack

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.http import FileResponse, HttpResponseBase
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.config.storage import new_files, open_stored
from sciboard.errors import DamagedFile, Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Arguments, Kind, Outcome, Traits, job_kind
from sciboard.jobs.models import Job, Priority, Worker
from sciboard.jobs.queueing import delete_jobs, enqueue, retry
from sciboard.web.downloads import attachment_stream
from scoring.benchmark import Progress, no_progress

#: The folder of the file storage. All in it can be built again.
DOWNLOADS = "downloads"
#: How long a request waits for a worker to start building its file, and from that start for it to finish.
_TIME_TO_START, _TIME_TO_FINISH = timedelta(seconds=3), timedelta(seconds=20)
_LOOK_SECONDS = 0.05
_SILENT_SECONDS = 600
_MOST_BYTES_CHECKED = 256 * 2**20

_builders: dict[str, Callable[..., Iterable[bytes]]] = {}


def download_kind(
    name: str, **traits: Unpack[Traits]
) -> Callable[[Callable[Concatenate[Progress, Arguments], Iterable[bytes]]], Kind[Arguments]]:
    """For a function that gives a file's bytes. Its arguments must name all that the content depends on."""

    def declare(build: Callable[Concatenate[Progress, Arguments], Iterable[bytes]]) -> Kind[Any]:
        _builders[name] = build
        return job_kind(name, **traits)(_build)

    return declare


def as_download(job: Job, *, subject: str) -> Job:
    """Of the files of one kind and subject, only the latest stays. The job's title is the file's name."""
    digest = hashlib.sha256(json.dumps(job.arguments, sort_keys=True).encode()).hexdigest()
    job.identity = f"{job.kind}:{subject}:{digest}"
    return job


def order(download: Job, *, owner: User | None = None) -> Job:
    """The job that builds it, queued now unless it exists. An owner also retries one that has ended badly."""
    same = Job.objects.filter(identity=download.identity)
    if not same.exists():
        with suppress(IntegrityError), transaction.atomic():
            return enqueue(download, owner=owner)
    same.unfinished().filter(priority__gt=download.priority).update(priority=download.priority)
    if owner:
        same.update(owner=owner)
        retry(same.first() or download)
    return same.first() or download


def download_response(download: Job, file_name: str, content_type: str) -> HttpResponseBase:
    """Always the file. If no worker builds it soon, it is built for this request while it is sent."""
    download.priority = Priority.HIGH
    # The second round is for a file that was built and is lost, or whose sources were damaged.
    for is_first in (True, False):
        job = _waited_for(order(download))
        if response := built_file(job, file_name, content_type):
            return response
        if job.state == Job.State.FAILED and job.error == DamagedFile.MESSAGE:
            if not is_first:
                raise DamagedFile(job.title)
            retry(job)
        elif job.state != Job.State.DONE:
            break
    chunks = _chunks(download, no_progress)
    # The first is made now, while a failure can still become an error page.
    return attachment_stream(file_name, content_type, chain([next(chunks)], chunks))


def built_file(job: Job, file_name: str, content_type: str | None = None) -> FileResponse | None:
    if job.state != Job.State.DONE or "file" not in job.result:
        return None
    try:
        file = _opened(job.result["file"], job.result["size"])
    except (DamagedFile, FileNotFoundError):
        # Backups leave these files out. Without its job, it is ordered again.
        delete_jobs(Job.objects.filter(pk=job.pk))
        return None
    return FileResponse(file, as_attachment=True, filename=file_name, content_type=content_type)


def _opened(name: str, size: int) -> IO[bytes]:
    """Reading a very large one twice would hold it up, so only its size is checked."""
    if size > _MOST_BYTES_CHECKED and default_storage.size(name) == size:
        return default_storage.open(name)
    return open_stored(name)


def _waited_for(job: Job) -> Job:
    if not job.is_unfinished or not Worker.objects.alive().filter(lane=job.lane).exists():
        return job
    start_by = timezone.now() + _TIME_TO_START
    with suppress(Job.DoesNotExist):
        while job.is_unfinished:
            started = job.started_at if job.state == Job.State.RUNNING else None
            if timezone.now() > (started + _TIME_TO_FINISH if started else start_by):
                break
            time.sleep(_LOOK_SECONDS)
            job.refresh_from_db()
    return job


def _chunks(job: Job, progress: Progress) -> Iterator[bytes]:
    yield from _builders[job.kind](progress, **job.arguments)


def _build(attempt: Attempt, /, **_: object) -> Outcome:
    job = attempt.job
    attempt.allow_silence(_SILENT_SECONDS)
    digest = hashlib.sha256()
    # Beside the site's data, since the system's temporary folder may be a small one in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as scratch, new_files() as files:
        for chunk in _chunks(job, attempt.progress):
            scratch.write(chunk)
            digest.update(chunk)
            # Storing it takes as much again, and uploads come first.
            if shutil.disk_usage(settings.DATA_DIR).free < scratch.tell() + settings.LIMITS.upload_bytes:
                raise Declined("The site's disk has too little room for this file. Free some, and retry.")
        attempt.progress("Storing the file")
        size = scratch.tell()
        outcome = attempt.finish(
            {
                "message": "The file is ready.",
                "file": files.save(DOWNLOADS, scratch),
                "size": size,
                "sha256": digest.hexdigest(),
            }
        )
    subject = str(job.identity).rpartition(":")[0]
    delete_jobs(
        Job.objects.finished().filter(kind=job.kind, identity__startswith=f"{subject}:", pk__lt=job.pk)
    )
    return outcome
