from django.contrib import admin

from sciboard.competitions.audited_admin import AuditedAdmin
from sciboard.competitions.models import AuditEntry, Competition, GoldVersion, Phase
from sciboard.web.admin_bases import ReadOnlyAdmin


@admin.register(Competition)
class CompetitionAdmin(AuditedAdmin):
    list_display = ["title", "slug", "visibility", "created_at"]
    search_fields = ["title", "slug"]
    autocomplete_fields = ["organizers"]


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
