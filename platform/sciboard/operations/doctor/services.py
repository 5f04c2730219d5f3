"""Checks of what a site stands on."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import redis
from django.conf import settings
from django.core import checks, mail
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from redis.backoff import NoBackoff
from redis.retry import Retry

from sciboard.config.logs import one_line
from sciboard.config.storage import new_files
from sciboard.operations.database import pending_migrations
from sciboard.operations.doctor.findings import Finding, fault, ok, warning
from scoring.limits import MB

_LITTLE_SPACE = 2048 * MB
_NO_SPACE = 100 * MB


def check_settings() -> Finding:
    if not settings.SITE_URL:
        return ok("Only localhost is served. SCIBOARD_URL opens the site to others.")
    if not settings.SECURE_SSL_REDIRECT:
        return warning(
            "Passwords and tokens travel unencrypted.",
            "Put a TLS proxy in front of the site, and give SCIBOARD_URL its https address.",
        )
    found = checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True)
    if problems := [problem.msg for problem in found if not problem.is_silenced()]:
        return warning(problems[0], "`sciboard manage check --deploy` lists all such points.")
    return ok(f"The site is {settings.SITE_URL}.")


def check_disk() -> Finding:
    # Large uploads pass through the temporary folder.
    folders = [settings.DATA_DIR, Path(settings.MEDIA_ROOT), Path(tempfile.gettempdir())]
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders if folder.is_dir())
    text = f"{free // MB:,} MB are free for {folder}."
    if free >= _LITTLE_SPACE:
        return ok(text)
    remedy = f"Make room there. With the site stopped, {settings.DATA_DIR / 'cache'} may be deleted."
    return fault(text, remedy) if free < _NO_SPACE else warning(text, remedy)


def check_database() -> Finding:
    name = f"{connection.display_name} database {connection.settings_dict['NAME']}"
    try:
        connection.introspection.table_names()
    except DatabaseError as error:
        remedy = (
            "Check the file's owner and the disk. If the file is damaged, restore a backup."
            if connection.vendor == "sqlite"
            else "Start PostgreSQL, or correct the host, name, user or password in DATABASE_URL."
        )
        return fault(f"The {name} cannot be used: {one_line(error)}", remedy)
    return ok(f"The {name} responds.")


def check_migrations() -> Finding:
    loader = MigrationLoader(connection)
    if not loader.applied_migrations:
        return fault(
            "The database is empty.",
            "`sciboard serve` sets it up. If you have a site, check SCIBOARD_DATA_DIR and DATABASE_URL.",
        )
    unknown = set(loader.applied_migrations) - set(loader.disk_migrations)
    if any(app in loader.migrated_apps for app, _ in unknown):
        return fault("A newer SciBoard has migrated the database.", "Install that version here too.")
    if pending := pending_migrations():
        return fault(
            f"Migrations not yet applied: {pending}.", "Restart `sciboard serve`, which applies them."
        )
    return ok("All are applied.")


def check_broker() -> Finding:
    return _check_redis() if settings.REDIS_URL else _check_embedded_broker()


def _check_redis() -> Finding:
    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=3, retry=Retry(NoBackoff(), 0)
        ) as client:
            # A Redis that is full or read-only still responds to a ping.
            client.set("sciboard.doctor", "", ex=1)
    except redis.RedisError as error:
        return fault(
            f"Redis cannot be used: {one_line(error)}",
            "Start Redis, or correct REDIS_URL. Uploads are accepted meanwhile, and scored once it is back.",
        )
    return ok("Redis responds.")


def _check_embedded_broker() -> Finding:
    try:
        with closing(sqlite3.connect(settings.BROKER_FILE)) as broker:
            broker.execute("SELECT count(*) FROM sqlite_master")
    except sqlite3.Error as error:
        return fault(
            f"{settings.BROKER_FILE} cannot be used: {error}",
            "Delete that file. It holds no work, and the site makes a new one.",
        )
    return ok("The broker is in the data folder.")


def check_storage() -> Finding:
    bucket = getattr(default_storage, "bucket_name", None)
    place = f"the bucket {bucket}" if bucket else settings.MEDIA_ROOT
    try:
        with new_files() as files:
            default_storage.open(files.save("doctor", b"trial")).close()
            files.discard()
    except OSError as error:
        remedy = (
            "Start the server, create the bucket, or correct the SCIBOARD_S3_ variables."
            if bucket
            else "Mount the folder, make room in it, or give it to the user that runs SciBoard."
        )
        return fault(f"Files cannot be stored in {place}: {one_line(error)}", remedy)
    return ok(f"Files are stored in {place}.")


def check_mail() -> Finding:
    if not settings.SENDS_MAIL:
        return ok("None is sent, and pages give links to copy. EMAIL_URL turns it on.")
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with mail.get_connection():
            return ok(f"{server} accepts the connection.")
    except OSError as error:
        return fault(f"{server} cannot be used: {one_line(error)}", "Correct EMAIL_URL, or unset it.")
