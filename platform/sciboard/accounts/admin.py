from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group

from sciboard.accounts.models import User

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
