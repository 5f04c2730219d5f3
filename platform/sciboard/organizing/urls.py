from django.urls import include, path

from sciboard.competitions.models import Announcement, Page
from sciboard.organizing.views import access, benchmarks, data, overview, phases, rows, runs, teams, texts
from sciboard.submissions.models import ReferenceRow, ReportedTeam

_PHASE = "phases/<slug:phase_slug>"
_PAGE, _ANNOUNCEMENT = {"model": Page}, {"model": Announcement}

_panel = [
    path("", overview.dashboard, name="organize"),
    path("failures/retry/", overview.retry_all, name="organize_retry_all"),
    path("failures/<int:pk>/retry/", overview.retry, name="organize_retry"),
    path("log/", overview.audit_log, name="organize_log"),
    path("data/", data.data, name="organize_data"),
    path("tracks/new/", benchmarks.new_track, name="organize_new_track"),
    path("tracks/<int:pk>/remove/", benchmarks.remove_track, name="organize_remove_track"),
    path("tracks/<int:pk>/new-split/", data.new_split, name="organize_new_split"),
    path("splits/<int:pk>/", data.split_page, name="organize_split"),
    path("splits/<int:pk>/release/", data.release_gold, name="organize_release_gold"),
    path("splits/<int:pk>/hide/", data.hide_gold, name="organize_hide_gold"),
    path("splits/<int:pk>/optional-inputs/", data.optional_inputs, name="organize_optional_inputs"),
    path("splits/<int:pk>/remove/", data.remove_split, name="organize_remove_split"),
    path("splits/<int:pk>/new-phase/", phases.new_phase, name="organize_new_phase"),
    path("phases/", phases.phase_list, name="organize_phases"),
    path(f"{_PHASE}/", phases.edit_phase, name="organize_phase"),
    path(f"{_PHASE}/close/", phases.close_phase, name="organize_close_phase"),
    path(f"{_PHASE}/reveal/", phases.reveal_phase, name="organize_reveal_phase"),
    path(f"{_PHASE}/remove/", phases.remove_phase, name="organize_remove_phase"),
    path(f"{_PHASE}/rows/", rows.row_list, name="organize_rows"),
    path(f"{_PHASE}/rows/scored/", rows.add_scored, name="organize_scored_row"),
    path(f"{_PHASE}/rows/reported/", rows.add_reported, name="organize_reported_row"),
    path(f"{_PHASE}/rows/published/", rows.add_published, name="organize_published_rows"),
    path(f"{_PHASE}/rows/random/", rows.add_random, name="organize_random_row"),
    path(f"{_PHASE}/rows/frequent/", rows.add_most_frequent, name="organize_frequent_row"),
    path("rows/<int:pk>/remove/", rows.remove_row, {"model": ReferenceRow}, "organize_remove_row"),
    path("reported/<int:pk>/remove/", rows.remove_row, {"model": ReportedTeam}, "organize_remove_reported"),
    path("teams/", teams.team_list, name="organize_teams"),
    path("teams/mail/", teams.mail, name="organize_mail"),
    path("teams/<int:pk>/", teams.team_page, name="organize_team"),
    path("teams/<int:pk>/activate/", teams.activate, name="organize_activate"),
    path("teams/<int:pk>/disqualify/", teams.disqualify, name="organize_disqualify"),
    path(f"teams/<int:pk>/{_PHASE}/grant/", teams.allowance, name="organize_allowance"),
    path(f"teams/<int:pk>/{_PHASE}/upload/", teams.upload, name="organize_upload"),
    path("submissions/", runs.run_list, name="organize_runs"),
    path("submissions/<int:pk>/hide/", runs.hide_run, name="organize_hide_run"),
    path("submissions/<int:pk>/show/", runs.show_run, name="organize_show_run"),
    path("pages/", texts.text_list, name="organize_texts"),
    path("pages/front/", texts.description, name="organize_description"),
    path("pages/new/", texts.edit_text, _PAGE, "organize_new_page"),
    path("pages/<int:pk>/", texts.edit_text, _PAGE, "organize_page"),
    path("pages/<int:pk>/remove/", texts.remove_text, _PAGE, "organize_remove_page"),
    path("announcements/new/", texts.edit_text, _ANNOUNCEMENT, "organize_new_announcement"),
    path("announcements/<int:pk>/", texts.edit_text, _ANNOUNCEMENT, "organize_announcement"),
    path("announcements/<int:pk>/remove/", texts.remove_text, _ANNOUNCEMENT, "organize_remove_announcement"),
    path("settings/", access.access, name="organize_settings"),
    path("organizers/new/", access.add_organizer, name="organize_add_organizer"),
    path("organizers/<int:pk>/remove/", access.remove_organizer, name="organize_remove_organizer"),
    path("remove/", access.remove_draft, name="organize_remove_draft"),
]

urlpatterns = [
    path("organize/", overview.home, name="organize_home"),
    # Not below organize/, where any word may be a competition's name.
    path("new-competition/", benchmarks.new_competition, name="organize_new"),
    path("organize/<slug:slug>/", include(_panel)),
]
