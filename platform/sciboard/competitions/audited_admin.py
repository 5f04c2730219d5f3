from typing import Any

from django.forms import ModelForm
from django.http import HttpRequest

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.web.admin_bases import EditOnlyAdmin


class AuditedAdmin(EditOnlyAdmin):
    """For a competition, or a model that belongs to one."""

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm[Any], change: bool) -> None:
        super().save_model(request, obj, form, change)
        record_change(
            getattr(obj, "competition", obj),
            actor=request.user if isinstance(request.user, User) else None,
            action=f"Changed {obj} in the admin",
            changes={name: (form.initial.get(name), form.cleaned_data[name]) for name in form.changed_data},
        )
