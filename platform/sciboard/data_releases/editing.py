"""What organizers put on the Data page."""

import hashlib
import unicodedata
from datetime import datetime
from functools import partial
from typing import IO

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.text import get_valid_filename

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock, remove
from sciboard.competitions.models import Competition, Split
from sciboard.config.storage import NewFiles, new_files
from sciboard.data_releases.models import Attachment, SplitRelease, TermsRequirement
from sciboard.drafting.statuses import status_counts
from sciboard.errors import Declined
from sciboard.text import comparable
from scoring import Limits
from scoring.drafting.questions import has_question_types
from scoring.drafting.records import Status

#: File systems take 255, and an exported bundle has the file under its name.
_NAME_BYTES = 200


@transaction.atomic
def set_release(*, split: Split, is_listed: bool, released_at: datetime | None, actor: User | None) -> None:
    lock(split.track.competition)
    may_be_drafted = split.gold and has_question_types(split.benchmark)
    if is_listed and may_be_drafted and Status.UNWRITTEN in dict(status_counts(split)):
        raise Declined(f"{split} has questions that nobody has written. Split it, and list its parts.")
    has_phase = split.phases.filter(is_archived=False).exists()
    if is_listed and not released_at and has_phase and not split.parts.exists():
        # That is the default. Stored, it would give the inputs out as soon as the phase is removed.
        if SplitRelease.objects.filter(split=split).delete()[0]:
            action = f"Listed the split {split} on the Data page, with its phase"
            record_change(split.track.competition, actor=actor, action=action)
        return
    release, is_new = SplitRelease.objects.get_or_create(split=split)
    chosen = {"is_listed": is_listed, "released_at": released_at}
    if (changes := assign(release, chosen, allowed=chosen)) or is_new:
        release.save()
        action = f"{'Listed' if is_listed else 'Left out'} the split {split} on the Data page"
        record_change(split.track.competition, actor=actor, action=action, changes=changes)


@transaction.atomic
def require_terms(*, competition: Competition, is_required: bool, actor: User | None) -> None:
    lock(competition)
    if is_required:
        check_has_terms(competition)
        TermsRequirement.objects.get_or_create(competition=competition)
    else:
        TermsRequirement.objects.filter(competition=competition).delete()
    action = "Put the splits behind the terms" if is_required else "Opened the splits without the terms"
    record_change(competition, actor=actor, action=action)


def check_has_terms(competition: Competition) -> None:
    if not competition.terms.strip():
        raise Declined("This competition has no terms to accept. Write them first, under Pages.")


def size_limit() -> str:
    return filesizeformat(settings.LIMITS.upload_bytes).replace("\xa0", " ")


def save_attachment(
    *, attachment: Attachment, content: IO[bytes] | None, name: str, actor: User | None, **fields: object
) -> None:
    """Add or change it. `content` replaces its file, which then goes by `name`."""
    competition, is_new = attachment.competition, attachment.pk is None
    with new_files() as files:
        stored = {"name": _file_name(name), **_stored(content, files)} if content else {}
        with transaction.atomic():
            lock(competition)
            if not is_new:
                attachment = _as_it_is_now(attachment)
            given = fields | stored
            changes = assign(
                attachment, given, allowed={"description", "needs_terms", "released_at", *stored}
            )
            _check_name_is_free(attachment)
            if (replaced := changes.pop("file", None)) and not is_new:
                transaction.on_commit(partial(default_storage.delete, str(replaced[0])))
            attachment.save()
            changes.pop("uploaded_at", None)
            action = f"{'Added' if is_new else 'Changed'} the file {attachment}"
            record_change(competition, actor=actor, action=action, changes=changes)


@transaction.atomic
def remove_attachment(*, attachment: Attachment, actor: User | None) -> None:
    lock(attachment.competition)
    attachment = _as_it_is_now(attachment)
    record_change(attachment.competition, actor=actor, action=f"Removed the file {attachment}")
    remove(attachment, files=[attachment.file])


def _as_it_is_now(attachment: Attachment) -> Attachment:
    if found := Attachment.objects.filter(pk=attachment.pk).first():
        return found
    raise Declined(f"The file {attachment} has been removed meanwhile.")


def _stored(content: IO[bytes], files: NewFiles) -> dict[str, object]:
    size = content.seek(0, 2)
    if size > settings.LIMITS.upload_bytes:
        raise Declined(f"The file is larger than {size_limit()} ({Limits.variable('upload_bytes')}).")
    digest = hashlib.sha256()
    for chunk in File(content).chunks():
        digest.update(chunk)
    file = files.save("attachments", content)
    return {"file": file, "size": size, "sha256": digest.hexdigest(), "uploaded_at": timezone.now()}


def _file_name(given: str) -> str:
    """One that is safe in an address, a header, a zip and a folder."""
    try:
        name = get_valid_filename(unicodedata.normalize("NFC", given))
    except SuspiciousFileOperation:
        raise Declined("The file's name has no letter or digit. Rename the file.") from None
    if len(name.encode()) > _NAME_BYTES:
        raise Declined(f"The file's name is longer than {_NAME_BYTES} bytes. Shorten it.")
    return name


def _check_name_is_free(attachment: Attachment) -> None:
    others = attachment.competition.attachments.exclude(pk=attachment.pk).values_list("name", flat=True)
    if comparable(attachment.name) in map(comparable, others):
        raise Declined(f"There is a file named {attachment} already. Replace that one, or rename this one.")
