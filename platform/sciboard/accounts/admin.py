from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.accounts.users import set_password_path, vouch_for

admin.site.site_header = admin.site.site_title = "SciBoard administration"
admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(BaseUserAdmin[User]):
    list_display = ["email", "can_create_competitions", "is_staff", "is_active", "date_joined"]
    list_editable = ["can_create_competitions"]
    list_filter = ["can_create_competitions", "is_staff", "is_active"]
    search_fields = ["email"]
    ordering = ["email"]
    readonly_fields = ["date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["email", "password", "date_joined", "last_login"]}),
        ("Rights", {"fields": ["is_active", "can_create_competitions", "is_staff", "is_superuser"]}),
    ]
    add_fieldsets = [(None, {"fields": ["email", "usable_password", "password1", "password2"]})]
    actions = ["make_password_links", "confirm_addresses"]

    @admin.action(description="Make a one-time link to choose a new password", permissions=["change"])
    def make_password_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        links = [(user, set_password_path(user)) for user in users]
        for user in users:
            self.log_change(request, user, "Made a password link.")
        return render(request, "accounts/password_links.html", {"links": links})

    @admin.action(description="Mark the address as confirmed", permissions=["change"])
    def confirm_addresses(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            if vouch_for(user):
                self.log_change(request, user, "Confirmed the address.")
                self.message_user(request, f"{user} is confirmed.")
            else:
                self.message_user(request, f"Another account has confirmed {user}.", messages.ERROR)


def staff_sign_in(request: HttpRequest) -> HttpResponse:
    """In place of the admin's own form, which has no rate limits."""
    if request.user.is_authenticated:
        raise PermissionDenied
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
