from django.urls import path

from sciboard.competitions import downloads

_PHASE = "competitions/<slug:slug>/phases/<slug:phase_slug>"

urlpatterns = [
    path(f"{_PHASE}/template.csv", downloads.template_file, name="template"),
    path(f"{_PHASE}/inputs.json", downloads.inputs_file, name="inputs"),
    path(f"{_PHASE}/images.zip", downloads.images_file, name="images"),
    path("images/<str:alias>", downloads.image, name="image"),
]
