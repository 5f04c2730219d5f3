"""The root URL map puts these behind the panel's guard."""

from django.urls import path

from leaderboard.panel import archive, corrections, freezing, participation, publishing, verdicts

_GOLD = "organize/<slug:slug>/splits/<int:pk>/gold/"
_VERDICTS = "organize/<slug:slug>/splits/<int:pk>/verdicts/"

urlpatterns = [
    path("organize/<slug:slug>/archive/", archive.build_archive, name="organize_archive"),
    path(
        "organize/<slug:slug>/tracks/<int:pk>/publish/",
        publishing.publishing_page,
        name="organize_publishing",
    ),
    path(
        "organize/<slug:slug>/studies/<int:pk>/people.<slug:suffix>",
        publishing.people_file,
        name="organize_study_people",
    ),
    path(
        "organize/<slug:slug>/exports/<slug:sheet>.<slug:suffix>",
        participation.export,
        name="organize_export",
    ),
    path(_GOLD, corrections.gold_page, name="organize_gold"),
    path(f"{_GOLD}upload/", corrections.upload_page, name="organize_gold_upload"),
    path(f"{_GOLD}items/", corrections.items_page, name="organize_gold_items"),
    path(f"{_GOLD}item/", corrections.item_page, name="organize_gold_item"),
    path(_VERDICTS, verdicts.pool_page, name="organize_verdicts"),
    path(f"{_VERDICTS}use/", verdicts.use, name="organize_use_verdicts"),
    path(f"{_VERDICTS}export/", verdicts.export, name="organize_export_verdicts"),
    path(f"{_VERDICTS}remove/", verdicts.remove, name="organize_remove_verdicts"),
    path(
        "organize/<slug:slug>/phases/<slug:phase_slug>/results/",
        freezing.freezing_page,
        name="organize_results",
    ),
]
