from django.urls import path

from sciboard.mail import views

urlpatterns = [
    path("accounts/mail/", views.preferences_page, name="mail_preferences"),
    path("unsubscribe/<str:key>/", views.unsubscribe_page, name="unsubscribe"),
]
