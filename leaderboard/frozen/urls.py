from django.urls import path

from leaderboard.frozen import views

urlpatterns = [
    path("results/<int:pk>/", views.result_page, name="result"),
    path(
        "organize/<slug:slug>/phases/<slug:phase_slug>/results/", views.freezing_page, name="organize_results"
    ),
]
