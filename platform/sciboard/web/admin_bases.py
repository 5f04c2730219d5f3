"""Django's admin saves no row by itself: it shows it, or passes the change to the function with the rules."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse

from sciboard.errors import Declined
from sciboard.web.folding import folded
from sciboard.web.forms import check_not_stale, shown_version

#: The key of `request.META` under which a refusal reaches the form.
_REFUSAL = "sciboard.refusal"


class CheckedAdmin(admin.ModelAdmin[Any]):
    """Subclasses write `apply`. If that declines, nothing is saved, and the form shows the reason."""

    def apply(self, request: HttpRequest, row: Any, changed: dict[str, Any]) -> None:
        """`row` has the form's values, unsaved. `changed` has those that differ from the stored ones."""
        raise NotImplementedError

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm[Any], change: bool) -> None:
        check_not_stale(request, form)
        self.apply(request, obj, {name: form.cleaned_data.get(name) for name in form.changed_data})

    def save_related(self, *arguments: Any, **options: Any) -> None:
        """That is up to `apply`."""

    def changeform_view(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *arguments, **options)
        except Declined as reason:
            # Django has rolled back. It shows a form again only if that is invalid.
            request.META[_REFUSAL] = str(reason)
            return super().changeform_view(request, *arguments, **options)

    def get_form(self, request: HttpRequest, *arguments: Any, **options: Any) -> type[ModelForm[Any]]:
        form = super().get_form(request, *arguments, **options)
        if _REFUSAL not in request.META:
            return form

        def full_clean(self: ModelForm[Any]) -> None:
            form.full_clean(self)
            self.add_error(None, request.META[_REFUSAL])

        return cast(type[ModelForm[Any]], type(form.__name__, (form,), {"full_clean": full_clean}))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *arguments: Any, **options: Any
    ) -> HttpResponse:
        context["shown"] = shown_version(request, context["adminform"].form)
        return super().render_change_form(request, context, *arguments, **options)


class EditOnlyAdmin(CheckedAdmin):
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
