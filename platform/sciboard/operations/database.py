"""Bringing Django and the database up, for a command that may find an empty data folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

# Any number will do, if every version uses the same.
_MIGRATION_LOCK = int.from_bytes(b"sciboard")


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")
    # A second set-up would close every log handler, and absl's takes its stream with it.
    if not apps.ready:
        django.setup()


def migrate() -> None:
    from sciboard.jobs.broker import declare_queues

    with FileLock(settings.DATA_DIR / "migrate.lock"), _locked_for_other_machines():
        if pending_migrations():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        declare_queues()


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _locked_for_other_machines() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
