from django.urls import include, path

from sciboard.accounts.first_staff import create_first_staff

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("setup/<str:key>/", create_first_staff, name="first_staff"),
]
