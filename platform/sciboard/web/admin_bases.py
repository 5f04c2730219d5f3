"""Django's admin, without adding and deleting."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from sciboard.web.folding import folded


class EditOnlyAdmin(admin.ModelAdmin[Any]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Also the rows that match once folded, which SQLite cannot do."""
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        if words := folded(search_term).split():
            rows = queryset.values_list("pk", *self.get_search_fields(request))
            alike = [pk for pk, *texts in rows if all(word in folded(" ".join(texts)) for word in words)]
            found |= queryset.filter(pk__in=alike)
        return found, may_repeat


class ReadOnlyAdmin(EditOnlyAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
