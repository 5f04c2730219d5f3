from django.urls import path

from sciboard.submissions import views
from sciboard.submissions.team_view import team_page
from sciboard.submissions.upload_view import upload_page

urlpatterns = [
    path("competitions/<slug:slug>/team/", team_page, name="team"),
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/submit/", upload_page, name="upload"),
    path("submissions/<int:pk>/", views.submission_page, name="submission"),
    path("submissions/<int:pk>/file", views.submission_file, name="submission_file"),
    path("submissions/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("submissions/<int:pk>/primary/", views.pick_primary, name="pick_primary"),
]
