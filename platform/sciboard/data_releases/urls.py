from django.urls import path

from sciboard.data_releases import views

_DATA = "competitions/<slug:slug>/data"

urlpatterns = [
    path(f"{_DATA}/", views.data_page, name="data"),
    path(f"{_DATA}/terms/", views.accept, name="accept_data_terms"),
    path(f"{_DATA}/splits/<int:pk>/<str:file_name>", views.split_file, name="split_file"),
    path(f"{_DATA}/files/<str:name>", views.attachment_file, name="attachment"),
]
