"""A table's rows as lines of JSON that either database reads back exactly."""

import base64
import datetime
import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, models

from sciboard.backups.schema import Model

Row = dict[str, Any]
#: Small, because one row can hold the scores of every item of a split.
_ROWS_AT_ONCE = 50


class _ExactEncoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        if isinstance(o, bytes | memoryview):
            return base64.b64encode(o).decode()
        if isinstance(o, datetime.datetime | datetime.time):
            # Django's own form drops the microseconds.
            return o.isoformat()
        return super().default(o)


def read_rows(model: Model) -> Iterator[Row]:
    names = (field.attname for field in _stored_fields(model))
    return model._base_manager.order_by("pk").values(*names).iterator(_ROWS_AT_ONCE)


def to_line(row: Row) -> bytes:
    return json.dumps(row, cls=_ExactEncoder).encode() + b"\n"


def replace_rows(model: Model, lines: Iterable[bytes]) -> None:
    """In plain SQL, because the ORM would fill in fields such as `auto_now` afresh."""
    fields, quote = _stored_fields(model), connection.ops.quote_name
    table = quote(model._meta.db_table)
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    values = (
        [_for_database(field, row[field.attname]) for field in fields] for row in map(json.loads, lines)
    )
    with connection.cursor() as cursor:
        # A migration may have made rows, which the backup has too.
        cursor.execute(f"DELETE FROM {table}")
        cursor.executemany(insert, values)  # type: ignore[arg-type]


def last_id(model: Model) -> int:
    """0 if the table has given out none."""
    if not (field := model._meta.auto_field):
        return 0
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, field.column]
            )
        [counted] = cursor.fetchone()
    highest = model._base_manager.aggregate(id=models.Max("pk"))["id"]
    return max(counted or 0, highest or 0)


def set_last_id(model: Model, last: int) -> None:
    if not (last and (field := model._meta.auto_field)):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, field.column, last])


def _stored_fields(model: Model) -> list[models.Field[Any, Any]]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def _for_database(field: models.Field[Any, Any], value: object) -> object:
    if value is None and field.null:
        return None
    return field.get_db_prep_value(field.to_python(value), connection)
