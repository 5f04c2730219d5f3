"""Bringing Django and the database up, for a command that may find an empty data folder."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")
    django.setup()


def migrate() -> None:
    from sciboard.celery import declare_queues
    from sciboard.submissions.models import Lane

    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        declare_queues(*Lane.values)
