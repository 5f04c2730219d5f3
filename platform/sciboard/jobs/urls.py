from django.urls import path

from sciboard.jobs import views

urlpatterns = [
    path("jobs/<uuid:key>/", views.job_page, name="job"),
    path("jobs/<uuid:key>/file", views.job_file, name="job_file"),
    path("jobs/<uuid:key>/cancel/", views.cancel, name="cancel_job"),
    path("jobs/<uuid:key>/retry/", views.retry, name="retry_job"),
]
