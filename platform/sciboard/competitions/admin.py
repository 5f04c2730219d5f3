from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import running
from sciboard.competitions.models import AuditEntry, Competition, GoldVersion, Phase
from sciboard.web.admin_bases import EditOnlyAdmin, ReadOnlyAdmin


@admin.register(Competition)
class CompetitionAdmin(EditOnlyAdmin):
    list_display = ["title", "slug", "visibility", "created_at"]
    search_fields = ["title", "slug"]
    autocomplete_fields = ["organizers"]
    readonly_fields = ["slug"]

    def apply(self, request: HttpRequest, row: Competition, changed: dict[str, Any]) -> None:
        actor = cast(SignedInRequest, request).user
        if "organizers" in changed:
            running.set_organizers(competition=row, users=set(changed.pop("organizers")), actor=actor)
        running.update_competition(competition=row, actor=actor, **changed)


@admin.register(Phase)
class PhaseAdmin(ReadOnlyAdmin):
    list_display = ["title", "competition", "split", "opens_at", "closes_at", "feedback"]
    list_filter = ["competition"]


@admin.register(GoldVersion)
class GoldVersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "split__track__competition", "item_count", "created_at"]
    list_select_related = ["split__track__competition"]


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ["at", "competition", "actor", "action"]
    list_select_related = ["competition", "actor"]
    list_filter = ["competition"]
