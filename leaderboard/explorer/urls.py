from django.urls import path

from leaderboard.explorer import views

_DATA = "competitions/<slug:slug>/phases/<slug:phase_slug>/data"

urlpatterns = [
    path(f"{_DATA}/", views.items_page, name="explorer"),
    path(f"{_DATA}/item/", views.item_page, name="explorer_item"),
    path(f"{_DATA}/statistics/", views.statistics_page, name="explorer_statistics"),
]
