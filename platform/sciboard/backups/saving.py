"""Copying a site while it runs.

The rows come from one snapshot. A file is stored before its row and never changes, so the files can follow.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from sciboard.backups import schema, tables
from sciboard.backups.archive import FILES, FORMAT, TABLES, Manifest, Writer, new_archive
from sciboard.config.checksums import FILE_NAME, is_whole
from sciboard.config.storage import stored_names
from sciboard.errors import Declined
from sciboard.jobs.downloads import DOWNLOADS
from scoring.benchmark import Progress

_ATTEMPTS = 3


class _FileDeleted(Exception):
    """An organizer deleted something after its row was copied, and before its file was."""


def write_backup(*, target: Path, progress: Progress) -> list[str]:
    """Returns warnings."""
    if target.exists():
        raise Declined(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise Declined(f"There is no folder {target.parent}.")
    if target.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise Declined(f"{target} is among the files that it would hold. Choose another folder.")
    for _ in range(_ATTEMPTS):
        with suppress(_FileDeleted), new_archive(target) as writer:
            return _Copy(writer, progress).make()
    raise Declined("Files kept being deleted while they were copied, so no backup was made. Try again.")


class _Copy:
    def __init__(self, writer: Writer, progress: Progress) -> None:
        self.writer, self.progress = writer, progress
        self.warnings: list[str] = []
        #: The files that copied rows name and that are not copied yet, each with its model and field.
        self.owed: dict[str, tuple[schema.Model, str]] = {}
        self.sha256s: dict[str, str] = {}

    def make(self) -> list[str]:
        with _snapshot():
            manifest = self._copy_database()
        self._copy_files()
        self._check_nothing_is_owed()
        self.writer.finish(manifest)
        return self.warnings

    def _copy_database(self) -> Manifest:
        made_at, migrations = timezone.now(), self._migrations()
        models, last_ids = schema.models_after(migrations), {}
        for done, model in enumerate(models, 1):
            name = model._meta.db_table
            self.writer.add(TABLES + name, self._lines(model))
            last_ids[name] = tables.last_id(model)
            self.progress("Copying tables", done, len(models))
        return Manifest(
            format=FORMAT,
            release=version("sciboard"),
            made_at=made_at,
            secret_key=settings.SECRET_KEY,
            migrations=sorted(migrations),
            last_ids=last_ids,
        )

    def _migrations(self) -> set[schema.Migration]:
        applied = schema.applied_migrations()
        if not applied:
            raise Declined(f"There is no site in {settings.DATA_DIR}. Set SCIBOARD_DATA_DIR or DATABASE_URL.")
        if applied - schema.known_migrations():
            raise Declined("A newer SciBoard has used this database. Make the backup with that release.")
        return applied

    def _lines(self, model: schema.Model) -> Iterator[bytes]:
        for row in tables.read_rows(model):
            for field, value in row.items():
                if isinstance(value, str) and FILE_NAME.fullmatch(value):
                    self.owed[value] = model, field
                    if value.startswith("uploads/"):
                        self.sha256s[value] = row.get("sha256", "")
            yield tables.to_line(row)

    def _copy_files(self) -> None:
        names = [name for name in stored_names() if not name.startswith(f"{DOWNLOADS}/")]
        for done, name in enumerate(names, 1):
            with suppress(FileNotFoundError), default_storage.open(name) as file:
                if not is_whole(name, file, self.sha256s.get(name, "")):
                    self.warnings.append(f"The file {name} is damaged, and is saved as it is.")
                self.writer.add(FILES + name, file.chunks())
                self.owed.pop(name, None)
            self.progress("Copying files", done, len(names))

    def _check_nothing_is_owed(self) -> None:
        for name, (model, field) in self.owed.items():
            if not model._base_manager.filter(**{field: name}).exists():
                raise _FileDeleted
            self.warnings.append(f"The site has lost the file {name}, which {model._meta.db_table} names.")


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `transaction.atomic`, which on SQLite takes the write lock and would hold up uploads."""
    mode = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {mode}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
