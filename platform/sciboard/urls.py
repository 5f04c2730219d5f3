"""The root URL map."""

from django.contrib import admin
from django.urls import include, path

from sciboard.account_deletion.views import deletion_page
from sciboard.api import api
from sciboard.operations.health import healthz
from sciboard.operations.metrics import metrics
from sciboard.organizing.guard import guarded
from sciboard.staff.admin import staff_sign_in
from sciboard.web import errors
from sciboard.web.client_wheel import WHEEL_NAME, client_wheel

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", api.urls),
    # Early, since boards get most of the requests.
    path("", include("leaderboard.urls")),
    path(f"client/{WHEEL_NAME}", client_wheel, name="client_wheel"),
    path("admin/login/", staff_sign_in),
    path("admin/", admin.site.urls),
    path("accounts/delete/", deletion_page, name="delete_account"),
    path("", include("sciboard.accounts.urls")),
    path("", include("sciboard.jobs.urls")),
    path("", include("sciboard.mail.urls")),
    path("", include("sciboard.competitions.urls")),
    path("", include("sciboard.teams.urls")),
    path("", include("sciboard.data_releases.urls")),
    path("", include("sciboard.submissions.urls")),
    *guarded([path("", include("sciboard.organizing.urls")), path("", include("leaderboard.panel.urls"))]),
    path("", include("sciboard.review.urls")),
    path("", include("sciboard.studies.urls")),
    path("", include("sciboard.environments.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler429 = errors.too_many
handler500 = errors.server_error
