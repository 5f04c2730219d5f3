"""Every page of the panel, for its organizer and for the organizer of another competition."""

import io

import pytest
from django.urls import reverse

from sciboard.competitions.pictures import add_picture, read_picture
from sciboard.data_releases.editing import save_attachment
from sciboard.data_releases.models import Attachment
from sciboard.organizing.urls import urlpatterns
from sciboard.submissions.references import add_published_rows
from tests.support.builders import make_phase, make_team, send
from tests.support.panel import Panel
from tests.support.pictures import png_bytes
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def test_the_panel_is_scoped_to_its_own_competition():
    phase, foreign = make_phase(feedback="blind"), make_phase("foreign")
    competition, team = phase.competition, make_team(phase, "A")
    submission = send(phase, team, 1)
    add_published_rows(phase=phase, actor=None)
    panel, rival = Panel.of(phase), Panel.of(foreign)
    study, [person] = make_study(phase, "human", [panel.user])
    kit = Attachment(competition=competition)
    save_attachment(attachment=kit, content=io.BytesIO(b"A kit"), name="kit.txt", actor=None)
    image = read_picture(io.BytesIO(png_bytes()), "plot.png")
    rows = {
        "files": kit,
        "pictures": add_picture(competition=competition, image=image, name="plot.png", actor=None),
        "questions": competition.questions.create(text="Your country?"),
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
        values |= {"sheet": "submissions", "suffix": "csv", "fact": "model"}
        keys = {name: values[name] for name in route.pattern.converters}
        url = reverse(route.name, kwargs={"slug": "task", **keys})
        assert panel.client.get(url).status_code in {200, 405}, url
        assert (rival.client.get(url).status_code, rival.client.post(url).status_code) == (404, 404), url
        if "pk" in keys:
            assert rival.client.post(url.replace("/task/", "/foreign/")).status_code == 404, url
    assert competition.audit_log.count() == logged
