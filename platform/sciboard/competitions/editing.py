"""What all the services that change or remove a row have in common."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Model, ProtectedError, RestrictedError

from sciboard.competitions.models import Competition
from sciboard.errors import Declined

#: The old and the new value of each field that changed.
Changes = dict[str, tuple[object, object]]


def lock(competition: Competition) -> None:
    """Rules that span several rows are checked by one transaction at a time."""
    Competition.objects.select_for_update(no_key=True).get(pk=competition.pk)


def assign(row: Model, fields: Mapping[str, object], *, allowed: Collection[str]) -> Changes:
    """Set the fields, each checked as its model declares it, without saving."""
    changes: Changes = {}
    declared = {field.name: field for field in row._meta.concrete_fields if field.name in allowed}
    for name, given in fields.items():
        if name not in declared:
            raise Declined(f"A {row._meta.verbose_name} has no setting {name!r}.")
        try:
            value = declared[name].clean(given, row)
        except ValidationError as error:
            raise Declined(f"{name}: {' '.join(error.messages)}") from None
        except (TypeError, OverflowError):
            raise Declined(f"{name} cannot be {given!r}.") from None
        if value != getattr(row, name):
            changes[name] = (getattr(row, name), value)
            setattr(row, name, value)
    return changes


def remove(row: Model, *, files: Iterable[str] = ()) -> None:
    """Delete a row, and its stored files once that is certain."""
    for name in files:
        transaction.on_commit(partial(default_storage.delete, name))
    try:
        row.delete()
    except (ProtectedError, RestrictedError) as error:
        dependent = next(iter(error.args[1]))
        raise Declined(f"“{row}” must stay: “{dependent}” depends on it.") from None
