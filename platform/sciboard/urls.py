"""The root URL map."""

from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import include, path

from sciboard.api import api
from sciboard.web import errors
from sciboard.web.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", api.urls),
    # Staff sign in on the site's own page, which is the one with rate limits.
    path("admin/login/", login_required(admin.site.login)),
    path("admin/", admin.site.urls),
    path("", include("sciboard.accounts.urls")),
    path("", include("sciboard.competitions.urls")),
    path("", include("sciboard.teams.urls")),
    path("", include("sciboard.submissions.urls")),
    path("", include("sciboard.organizing.urls")),
    path("", include("sciboard.bundles.urls")),
    path("", include("leaderboard.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
