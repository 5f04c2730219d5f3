from django.urls import path

from sciboard.teams import views

urlpatterns = [
    path("competitions/<slug:slug>/team/", views.team_page, name="team"),
]
