"""Filling an empty site from a backup.

The rows come last and in one transaction, so a restore that is killed leaves a site that is whole or empty.
"""

import zipfile
from pathlib import Path

from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction

from sciboard.accounts.models import User
from sciboard.backups import schema, tables
from sciboard.backups.archive import FILES, TABLES, Manifest, checked_manifest
from sciboard.competitions.models import Competition
from sciboard.config.storage import NewFiles, new_files
from sciboard.errors import Declined
from sciboard.jobs import leases
from sciboard.jobs.models import Job
from sciboard.notifications.reveals import forget_past_reveals
from sciboard.operations.database import migrate
from scoring.benchmark import Progress


def restore_backup(*, source: Path, progress: Progress) -> Manifest:
    _check_site_is_empty()
    manifest = checked_manifest(source, progress)
    _check_migrations_are_known(manifest)
    with zipfile.ZipFile(source) as archive, new_files() as files:
        _store_files(archive, files, progress)
        _store_secret_key(manifest.secret_key)
        # Asked again, as the files may have taken long.
        _check_site_is_empty()
        _replace_database(archive, manifest, progress)
    # The workers that held these belong to the site that was copied.
    for job in Job.objects.running():
        leases.hand_back(job)
    forget_past_reveals()
    return manifest


def secret_key_file() -> Path:
    return Path(settings.DATA_DIR, "secret_key")


def _check_site_is_empty() -> None:
    present = connection.introspection.table_names()
    if any(model._meta.db_table in present and model.objects.exists() for model in (User, Competition)):
        raise Declined(
            "This site has accounts or competitions, and a restore never overwrites them. "
            "Set SCIBOARD_DATA_DIR to a new folder, and DATABASE_URL, if you use it, to a new database."
        )


def _check_migrations_are_known(manifest: Manifest) -> None:
    if unknown := sorted(set(manifest.migrations) - schema.known_migrations()):
        raise Declined(
            f"This backup is from a newer SciBoard: {manifest.release}, with the migration "
            f"{'.'.join(unknown[0])}. Upgrade, then restore it."
        )


def _store_files(archive: zipfile.ZipFile, files: NewFiles, progress: Progress) -> None:
    members = [member for member in archive.namelist() if member.startswith(FILES)]
    for done, member in enumerate(members, 1):
        name = member.removeprefix(FILES)
        # A whole file stays, as the site that was copied may share this storage.
        if not (
            default_storage.exists(name) and default_storage.size(name) == archive.getinfo(member).file_size
        ):
            default_storage.delete(name)
            files.names.append(name)
            with archive.open(member) as content:
                default_storage.save(name, File(content))
        progress("Storing files", done, len(members))


def _store_secret_key(key: str) -> None:
    secret_key_file().touch(mode=0o600)
    secret_key_file().write_text(key)


def _replace_database(archive: zipfile.ZipFile, manifest: Manifest, progress: Progress) -> None:
    try:
        schema.drop_tables()
        schema.create_tables(manifest.migrations)
        _load_tables(archive, manifest, progress)
        migrate()
    except BaseException:
        schema.drop_tables()
        raise


@transaction.atomic
def _load_tables(archive: zipfile.ZipFile, manifest: Manifest, progress: Progress) -> None:
    """In any order: both databases check foreign keys only at the commit."""
    models = schema.models_after(manifest.migrations)
    for done, model in enumerate(models, 1):
        name = model._meta.db_table
        try:
            with archive.open(TABLES + name) as lines:
                tables.replace_rows(model, lines)
        except DatabaseError as error:
            raise Declined(f"Nothing was restored. The database refused a row of {name}: {error}") from None
        tables.set_last_id(model, manifest.last_ids[name])
        progress("Loading tables", done, len(models))
