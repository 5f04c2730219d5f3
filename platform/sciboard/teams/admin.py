from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest

from sciboard.accounts.requests import SignedInRequest
from sciboard.teams.models import Team, TermsAcceptance
from sciboard.teams.names import rename_team
from sciboard.web.admin_bases import EditOnlyAdmin, ReadOnlyAdmin


@admin.register(Team)
class TeamAdmin(EditOnlyAdmin):
    list_display = ["name", "competition", "status", "created_at"]
    list_filter = ["competition", "status"]
    readonly_fields = ["competition", "status"]
    search_fields = ["name"]

    def apply(self, request: HttpRequest, row: Team, changed: dict[str, Any]) -> None:
        if changed:
            old_name, actor = Team.objects.get(pk=row.pk).name, cast(SignedInRequest, request).user
            rename_team(team=row, name=row.name, old_name=old_name, actor=actor)


@admin.register(TermsAcceptance)
class TermsAcceptanceAdmin(ReadOnlyAdmin):
    list_display = ["user", "competition", "accepted_at"]
    list_filter = ["competition"]
    search_fields = ["user__email"]
