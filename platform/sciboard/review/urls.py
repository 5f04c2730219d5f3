from django.urls import path

from sciboard.review import views

_QUEUE = "organize/<slug:slug>/review/"

urlpatterns = [
    path(
        "competitions/<slug:slug>/phases/<slug:phase_slug>/data/report/",
        views.report_page,
        name="report_item",
    ),
    path(_QUEUE, views.queue_page, name="organize_review"),
    path(f"{_QUEUE}splits/<int:pk>/", views.queue_page, name="organize_review_split"),
    path(f"{_QUEUE}splits/<int:pk>/decide/", views.decide, name="organize_review_decide"),
    path(f"{_QUEUE}splits/<int:pk>/send/", views.send_accepted, name="organize_review_send"),
]
