from django.urls import path

from leaderboard.exports import views

urlpatterns = [
    path(
        "competitions/<slug:slug>/phases/<slug:phase_slug>/board.<slug:suffix>",
        views.board_file,
        name="board_file",
    ),
    path(
        "competitions/<slug:slug>/phases/<slug:phase_slug>/systems.<slug:suffix>",
        views.systems_file,
        name="systems_file",
    ),
    path("competitions/<slug:slug>/overall.<slug:suffix>", views.overall_file, name="overall_file"),
    path("results/<int:pk>/board.<slug:suffix>", views.result_file, name="result_file"),
    path("runs/<int:pk>/breakdown.<slug:suffix>", views.run_file, name="run_file"),
    path("competitions/<slug:slug>/archive.zip", views.archive_file, name="archive"),
]
