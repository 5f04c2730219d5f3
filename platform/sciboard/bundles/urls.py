from django.urls import path

from sciboard.bundles import views

urlpatterns = [
    path("organize/bundles/import/", views.import_page, name="import_bundle"),
    path("organize/<slug:slug>/bundle.zip", views.export_file, name="export_bundle"),
]
