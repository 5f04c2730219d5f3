"""Every page of the panel, for its organizer and for the organizer of another competition."""

import pytest
from django.urls import reverse

from sciboard.organizing.urls import urlpatterns
from sciboard.submissions.references import add_published_rows
from tests.support.builders import make_phase, make_team, send
from tests.support.panel import Panel
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def test_the_panel_is_scoped_to_its_own_competition():
    phase, foreign = make_phase(feedback="blind"), make_phase("foreign")
    competition, team = phase.competition, make_team(phase, "A")
    submission = send(phase, team, 1)
    add_published_rows(phase=phase, actor=None)
    panel, rival = Panel.of(phase), Panel.of(foreign)
    study, [person] = make_study(phase, "human", [panel.user])
    rows = {
        "studies": study,
        "people": person,
        "failures": submission.evaluations.get(),
        "tracks": phase.split.track,
        "splits": phase.split,
        "rows": phase.reference_rows.first(),
        "reported": phase.reported_teams.create(name="R", reported={}, source="S"),
        "teams": team,
        "submissions": submission,
        "pages": competition.pages.create(slug="p", title="P"),
        "announcements": competition.announcements.create(title="N"),
        "organizers": panel.user,
    }
    logged = competition.audit_log.count()
    for route in urlpatterns[-1].url_patterns:
        row = rows.get(str(route.pattern).partition("/<int:pk>")[0].rpartition("/")[2])
        values = {"pk": row and row.pk, "phase_slug": "test", "kind": "human"}
        keys = {name: values[name] for name in route.pattern.converters}
        url = reverse(route.name, kwargs={"slug": "task", **keys})
        assert panel.client.get(url).status_code in {200, 405}, url
        assert (rival.client.get(url).status_code, rival.client.post(url).status_code) == (404, 404), url
        if "pk" in keys:
            assert rival.client.post(url.replace("/task/", "/foreign/")).status_code == 404, url
    assert competition.audit_log.count() == logged
