from django.urls import path

from sciboard.submissions import views

urlpatterns = [
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/submit/", views.upload_page, name="upload"),
    path("submissions/<int:pk>/", views.submission_page, name="submission"),
    path("submissions/<int:pk>/file", views.submission_file, name="submission_file"),
]
