from django.urls import path

from leaderboard.publishing import views

_STATISTICS = "competitions/<slug:slug>/tracks/<int:pk>/statistics"

urlpatterns = [
    path(f"{_STATISTICS}/", views.statistics_page, name="track_statistics"),
    path(f"{_STATISTICS}.<slug:suffix>", views.statistics_file, name="track_statistics_file"),
]
