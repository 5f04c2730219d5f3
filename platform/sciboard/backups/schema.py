"""The tables as they are after a given set of migrations, whatever today's models say."""

from collections.abc import Collection

from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

#: An app's label and the name of one of its migrations.
Migration = tuple[str, str]
Model = type[models.Model]


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def models_after(migrations: Collection[Migration]) -> list[Model]:
    """One for each table, those of many-to-many fields included."""
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def create_tables(migrations: Collection[Migration]) -> None:
    executor = MigrationExecutor(connection)
    # Only the last ones are targets: to Django, a target that an earlier one needs means going back to it.
    needed = {parent.key for key in migrations for parent in executor.loader.graph.node_map[key].parents}
    executor.migrate(sorted(set(migrations) - needed))


def drop_tables() -> None:
    """The site's own, and no others that share the database."""
    made = models_after(applied_migrations() & known_migrations())
    names = {MigrationRecorder.Migration._meta.db_table, *(model._meta.db_table for model in made)}
    with connection.schema_editor() as editor:
        for name in names.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
