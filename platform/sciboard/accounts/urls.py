from django.urls import include, path

from sciboard.accounts import views
from sciboard.accounts.first_staff import create_first_staff

urlpatterns = [
    path("accounts/tokens/", views.tokens_page, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("accounts/email/", views.AddressesView.as_view(), name="account_email"),
    path("accounts/", include("allauth.urls")),
    path("setup/<str:key>/", create_first_staff, name="first_staff"),
]
