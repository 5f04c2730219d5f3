from django.urls import path

from leaderboard import views

urlpatterns = [
    path("", views.home, name="home"),
    path("competitions/<slug:slug>/", views.competition_page, name="competition"),
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/", views.board_page, name="board"),
]
