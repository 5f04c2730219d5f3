from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from sciboard.submissions.models import Evaluation, ReferenceRow, Submission
from sciboard.web.admin_bases import ReadOnlyAdmin


@admin.register(Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    list_display = ["pk", "phase__competition", "phase", "team", "number", "received_at"]
    list_select_related = ["phase__competition", "team"]
    list_filter = ["phase__competition"]


@admin.register(Evaluation)
class EvaluationAdmin(ReadOnlyAdmin):
    list_display = ["pk", "submission_id", "gold", "status", "job"]
    list_filter = ["job__state", "job__lane"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Evaluation]:
        """The admin ignores `list_select_related` where the manager already joins something."""
        return super().get_queryset(request).select_related("gold__split")


@admin.register(ReferenceRow)
class ReferenceRowAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "phase__competition", "phase", "source"]
