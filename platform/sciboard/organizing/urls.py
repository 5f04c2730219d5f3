from django.urls import path

from sciboard.organizing.views import overview

urlpatterns = [
    path("organize/", overview.home, name="organize_home"),
    path("organize/<slug:slug>/", overview.dashboard, name="organize"),
]
