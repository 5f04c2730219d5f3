from typing import Any

from allauth.account.admin import EmailAddress
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from sciboard.account_deletion.deleting import delete_account
from sciboard.accounts.models import User
from sciboard.accounts.users import set_password_path, vouch_for
from sciboard.errors import Declined
from sciboard.staff.accounts import save_account
from sciboard.web.admin_bases import CheckedAdmin, ReadOnlyAdmin

admin.site.site_header = admin.site.site_title = f"{settings.SITE_NAME} administration"
# Allauth's own pages would pass by the rules on whose an address is. Providers are set by variables alone.
admin.site.unregister([Group, EmailAddress, SocialAccount, SocialApp, SocialToken])


@admin.register(EmailAddress)
class EmailAddressAdmin(ReadOnlyAdmin):
    list_display = ["email", "user", "primary", "verified"]
    search_fields = ["email", "user__email"]


@admin.register(SocialAccount)
class SocialAccountAdmin(ReadOnlyAdmin):
    list_display = ["user", "provider", "uid"]
    search_fields = ["user__email"]


@admin.register(User)
class UserAdmin(CheckedAdmin, BaseUserAdmin[User]):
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

    def apply(self, request: HttpRequest, row: User, changed: dict[str, Any]) -> None:
        save_account(user=row)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Accounts are deleted one at a time, as each may have to stay."""
        return {name: one for name, one in super().get_actions(request).items() if name != "delete_selected"}

    def get_deleted_objects(self, users: Any, request: HttpRequest) -> tuple[Any, Any, set[str], Any]:
        """Django would refuse for the sake of rows that staff cannot delete singly."""
        rows, counts, _, protected = super().get_deleted_objects(users, request)
        return rows, counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(user=obj)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        try:
            return super().delete_view(request, object_id, extra_context)
        except Declined as reason:
            self.message_user(request, str(reason), messages.ERROR)
            return redirect("admin:accounts_user_change", object_id)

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
