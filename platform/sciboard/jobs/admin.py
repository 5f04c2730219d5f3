from django.contrib import admin

from sciboard.jobs.models import Job
from sciboard.web.admin_bases import ReadOnlyAdmin


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["pk", "kind", "title", "lane", "state", "attempts", "created_at", "finished_at"]
    list_filter = ["state", "lane", "kind"]
    exclude = ["key"]
