from django.contrib import admin

from sciboard.teams.models import Team
from sciboard.web.admin_bases import AuditedAdmin


@admin.register(Team)
class TeamAdmin(AuditedAdmin):
    list_display = ["name", "competition", "status", "created_at"]
    list_filter = ["competition", "status"]
    readonly_fields = ["competition"]
    search_fields = ["name"]
