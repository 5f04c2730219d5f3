from django.urls import include, path

from sciboard.studies.views import organizing, taking_part

_panel = [
    path("", organizing.study_list, name="organize_studies"),
    path("new/<slug:phase_slug>/<slug:kind>/", organizing.new_study, name="organize_new_study"),
    path("<int:pk>/", organizing.study_page, name="organize_study"),
    path("<int:pk>/edit/", organizing.edit, name="organize_edit_study"),
    path("<int:pk>/invite/", organizing.invite, name="organize_study_invite"),
    path("<int:pk>/deal/", organizing.deal, name="organize_study_deal"),
    path("<int:pk>/close/", organizing.close, name="organize_close_study"),
    path("<int:pk>/remove/", organizing.remove, name="organize_remove_study"),
    path("<int:pk>/row/", organizing.publish, name="organize_study_row"),
    path("<int:pk>/judgments.csv", organizing.export, name="organize_study_csv"),
    path("<int:pk>/judgments.json", organizing.export, {"as_json": True}, name="organize_study_json"),
    path("people/<int:pk>/reassign/", organizing.reassign, name="organize_study_reassign"),
    path("people/<int:pk>/remove/", organizing.remove_person, name="organize_study_remove_person"),
]

urlpatterns = [
    path("organize/<slug:slug>/studies/", include(_panel)),
    path("studies/", taking_part.own_studies, name="studies"),
    path("studies/join/<slug:key>/", taking_part.invitation_page, name="study_invitation"),
    path("studies/<int:pk>/", taking_part.start_page, name="study"),
    path("studies/<int:study_pk>/items/<int:pk>/", taking_part.item_page, name="study_item"),
]
