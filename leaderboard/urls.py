from django.urls import include, path

from leaderboard import views

urlpatterns = [
    path("", views.home, name="home"),
    path("competitions/<slug:slug>/", views.competition_page, name="competition"),
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/", views.board_page, name="board"),
    path("", include("leaderboard.corrections.urls")),
    path("", include("leaderboard.explorer.urls")),
    path("", include("leaderboard.exports.urls")),
    path("", include("leaderboard.frozen.urls")),
    path("", include("leaderboard.runs.urls")),
]
