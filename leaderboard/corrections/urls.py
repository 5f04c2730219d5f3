from django.urls import path

from leaderboard.corrections import views

_GOLD = "organize/<slug:slug>/splits/<int:pk>/gold/"

urlpatterns = [
    path(_GOLD, views.gold_page, name="organize_gold"),
    path(f"{_GOLD}upload/", views.upload_page, name="organize_gold_upload"),
    path(f"{_GOLD}items/", views.items_page, name="organize_gold_items"),
    path(f"{_GOLD}item/", views.item_page, name="organize_gold_item"),
]
