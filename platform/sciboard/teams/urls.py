from django.urls import path

from sciboard.teams import views

_TEAM = "competitions/<slug:slug>/team"

urlpatterns = [
    path(f"{_TEAM}/name/", views.rename, name="rename_team"),
    path(f"{_TEAM}/details/", views.details_page, name="team_details"),
    path(f"{_TEAM}/terms/", views.accept_new_terms, name="accept_terms"),
    path(f"{_TEAM}/members/<int:pk>/remove/", views.remove, name="remove_member"),
    path(f"{_TEAM}/invitations/", views.invite, name="invite"),
    path(f"{_TEAM}/invitations/<int:pk>/revoke/", views.revoke, name="revoke_invitation"),
    path("invitations/<slug:key>/", views.invitation_page, name="invitation"),
]
