"""The root URL map."""

from django.contrib import admin
from django.urls import include, path

from sciboard.accounts.admin import staff_sign_in
from sciboard.api import api
from sciboard.operations.metrics import metrics
from sciboard.web import errors, rates
from sciboard.web.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", api.urls),
    path("admin/login/", staff_sign_in),
    path("admin/", admin.site.urls),
    path("", include("sciboard.accounts.urls")),
    path("", include("sciboard.competitions.urls")),
    path("", include("sciboard.teams.urls")),
    path("", include("sciboard.submissions.urls")),
    path("", include("sciboard.organizing.urls")),
    path("", include("sciboard.bundles.urls")),
    path("", include("sciboard.review.urls")),
    path("", include("sciboard.studies.urls")),
    path("", include("leaderboard.urls")),
    path("", include("sciboard.environments.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler429 = rates.too_many
handler500 = errors.server_error
