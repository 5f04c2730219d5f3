from django.urls import path

from sciboard.review.views import report_page

urlpatterns = [
    path("competitions/<slug:slug>/phases/<slug:phase_slug>/data/report/", report_page, name="report_item"),
]
