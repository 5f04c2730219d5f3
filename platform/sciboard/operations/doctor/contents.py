"""Checks of what a site holds."""

from django.conf import settings
from django.db.models import Q

from sciboard.accounts.first_staff import first_staff_path
from sciboard.competitions.models import GoldVersion, Image, Picture
from sciboard.config.storage import is_damaged, stored_names
from sciboard.data_releases.models import Attachment
from sciboard.operations.doctor.findings import Finding, fault, ok, warning
from sciboard.submissions.models import Submission


def check_files() -> Finding:
    names = _names_in_rows()
    folders = {name.partition("/")[0] for name in names}
    absent = names.difference(*map(stored_names, folders))
    # Asked again, as a file may have been deleted with its row meanwhile.
    if absent and (missing := absent & _names_in_rows()):
        return fault(
            f"Missing: {len(missing):,} of {len(names):,} files, such as {min(missing)}.",
            "Give every machine the same storage (SCIBOARD_FILES_DIR or S3), or restore them from a backup.",
        )
    return ok(f"All {len(names):,} are there.")


def _names_in_rows() -> set[str]:
    return {
        *Submission.objects.values_list("file", flat=True),
        *Submission.objects.values_list("predictions_file", flat=True),
        *Submission.objects.values_list("extraction_file", flat=True),
        *Attachment.objects.values_list("file", flat=True),
        *Picture.objects.values_list("file", flat=True),
        *GoldVersion.objects.values_list("items_file", flat=True),
        *GoldVersion.objects.values_list("verdicts_file", flat=True),
        *Image.objects.values_list("file", flat=True),
    } - {""}


def check_staff() -> Finding:
    if path := first_staff_path():
        link = f"{settings.SITE_URL}{path}" if settings.SITE_URL else f"{path} on the site"
        return warning("The site has no staff account.", f"Open {link} to create it. The link works once.")
    return ok("The site has a staff account.")


def check_checksums() -> Finding:
    names = _names_in_rows()
    uploads = dict(Submission.objects.values_list("file", "sha256"))
    damaged = {name for name in names if is_damaged(name, uploads.get(name, ""))}
    if damaged and (damaged := damaged & _names_in_rows()):
        listed = "".join(f"\n{name} ({_described(name)})" for name in sorted(damaged))
        return fault(
            f"Damaged or missing: {len(damaged):,} of {len(names):,} files.{listed}",
            "Copy each from files/ in an earlier backup into the file storage, under the same name.",
        )
    return ok(f"All {len(names):,} files are as they were written.")


def _described(name: str) -> str:
    names_it = Q(file=name) | Q(predictions_file=name) | Q(extraction_file=name)
    if submission := Submission.objects.filter(names_it).first():
        return f"submission {submission.pk}"
    if attachment := Attachment.objects.filter(file=name).first():
        return f"the attached file {attachment} of {attachment.competition.slug}"
    if picture := Picture.objects.filter(file=name).first():
        return f"the image {picture} in the pages of {picture.competition}"
    if version := GoldVersion.objects.filter(items_file=name).first():
        return f"the gold of {version}"
    if version := GoldVersion.objects.filter(verdicts_file=name).first():
        return f"the verdicts of {version}"
    return f"the image {Image.objects.filter(file=name).first()}"
