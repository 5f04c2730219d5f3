from django.urls import path

from leaderboard.runs import views

urlpatterns = [
    path("runs/<int:pk>/", views.run_page, name="run"),
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/compare/", views.compare_page, name="compare"),
]
