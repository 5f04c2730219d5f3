from django.urls import path

from sciboard.studies import views
from sciboard.studies.figure_view import figure_page
from sciboard.studies.image_view import image

urlpatterns = [
    path("images/<str:alias>", image, name="image"),
    path("studies/", views.own_studies, name="studies"),
    path("studies/join/<slug:key>/", views.invitation_page, name="study_invitation"),
    path("studies/<int:pk>/", views.start_page, name="study"),
    path("studies/<int:study_pk>/items/<int:pk>/", views.item_page, name="study_item"),
    path("studies/<int:study_pk>/items/<int:pk>/figure/", figure_page, name="study_figure"),
]
