from django.urls import path

from leaderboard import gold_views, result_views, views

_GOLD = "organize/<slug:slug>/splits/<int:pk>/gold/"

urlpatterns = [
    path("", views.home, name="home"),
    path("competitions/<slug:slug>/", views.competition_page, name="competition"),
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/", views.board_page, name="board"),
    path("results/<int:pk>/", result_views.result_page, name="result"),
    path(
        "organize/<slug:slug>/phases/<slug:phase_slug>/results/",
        result_views.freezing_page,
        name="organize_results",
    ),
    path(_GOLD, gold_views.gold_page, name="organize_gold"),
    path(f"{_GOLD}upload/", gold_views.upload_page, name="organize_gold_upload"),
    path(f"{_GOLD}items/", gold_views.items_page, name="organize_gold_items"),
    path(f"{_GOLD}item/", gold_views.item_page, name="organize_gold_item"),
]
