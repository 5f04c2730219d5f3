from django.contrib import admin

from sciboard.competitions.audited_admin import AuditedAdmin
from sciboard.teams.models import Team, TermsAcceptance
from sciboard.web.admin_bases import ReadOnlyAdmin


@admin.register(Team)
class TeamAdmin(AuditedAdmin):
    list_display = ["name", "competition", "status", "created_at"]
    list_filter = ["competition", "status"]
    readonly_fields = ["competition"]
    search_fields = ["name"]


@admin.register(TermsAcceptance)
class TermsAcceptanceAdmin(ReadOnlyAdmin):
    list_display = ["user", "competition", "accepted_at"]
    list_filter = ["competition"]
    search_fields = ["user__email"]
