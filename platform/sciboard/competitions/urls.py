from django.urls import path

from sciboard.competitions import downloads, views
from sciboard.competitions.dates_file import calendar_file
from sciboard.web.accent import accent_sheet

_PHASE = "competitions/<slug:slug>/phases/<slug:phase_slug>"

urlpatterns = [
    path("competitions/<slug:slug>/terms/", views.terms, name="terms"),
    path("competitions/<slug:slug>/pages/<slug:page_slug>/", views.page, name="page"),
    path("competitions/<slug:slug>/pictures/<str:picture_name>", views.picture, name="picture"),
    path("accents/<str:colour>.css", accent_sheet, name="accent"),
    path("competitions/<slug:slug>/announcements/", views.announcements, name="announcements"),
    path("competitions/<slug:slug>/dates.ics", calendar_file, name="calendar"),
    path(f"{_PHASE}/template.csv", downloads.template_file, name="template"),
    path(f"{_PHASE}/inputs.json", downloads.inputs_file, name="inputs"),
    path(f"{_PHASE}/images.zip", downloads.images_file, name="images"),
]
