from django.urls import include, path

from leaderboard import overview, views
from leaderboard.charts import views as charts
from leaderboard.frozen.views import result_page
from leaderboard.overall.views import overall_page

_PHASE = "competitions/<slug:slug>/phases/<slug:phase_slug>"

urlpatterns = [
    path("", overview.home, name="home"),
    path("competitions/<slug:slug>/", overview.competition_page, name="competition"),
    path("competitions/<slug:slug>/overall/", overall_page, name="overall"),
    path(f"{_PHASE}/", views.board_page, name="board"),
    path(f"{_PHASE}/embed/", views.embedded_board, name="embed"),
    path(f"{_PHASE}/charts/", charts.charts_page, name="charts"),
    path(f"{_PHASE}/charts/<slug:chart>.svg", charts.chart_file, {"suffix": "svg"}, name="chart"),
    path(f"{_PHASE}/charts/<slug:chart>.pdf", charts.chart_file, {"suffix": "pdf"}, name="chart_pdf"),
    path("results/<int:pk>/", result_page, name="result"),
    path("", include("leaderboard.explorer.urls")),
    path("", include("leaderboard.exports.urls")),
    path("", include("leaderboard.publishing.urls")),
    path("", include("leaderboard.runs.urls")),
]
