"""Right-to-left names are isolated from the figures and words beside them."""

import pytest
from django.template import Context, Template

from sciboard.teams.invitations import mail_invitation
from sciboard.text import isolated
from sciboard.web.templatetags.site import markdown
from tests.support.builders import make_phase, make_team, member_of, send, work

NAME = "צוות NLP"
ISOLATED = f"\u2068{NAME}\u2069"


@pytest.mark.parametrize("text", [NAME, "Team فريق", "٢٥", "a\u202eb"])
def test_right_to_left_text_is_isolated(text):
    assert isolated(text) == f"\u2068{text}\u2069"


@pytest.mark.parametrize("text", ["", "Team 7", "红线", "-0.5"])
def test_other_text_is_unchanged(text):
    assert isolated(text) == text


def test_isolated_text_is_still_escaped():
    assert Template("{{ name|isolated }}").render(Context({"name": "<b>א"})) == "\u2068&lt;b&gt;א\u2069"


def test_a_list_takes_the_direction_of_its_text():
    assert markdown("- فريق").startswith('<ul dir="auto">')


def test_a_chart_keeps_the_rank_outside_the_name_and_data_has_no_marks(db, client):
    phase = make_phase()
    send(phase, make_team(phase, NAME), 7)
    work()
    assert f"1. {ISOLATED}" in client.get(f"{phase.get_absolute_url()}charts/").text
    [row] = client.get("/api/v1/competitions/task/phases/test/leaderboard").json()["rows"]
    assert row["name"] == NAME


def test_an_invitation_isolates_the_team(db, settings, mailoutbox):
    settings.SENDS_MAIL = True
    team = make_team(make_phase(), NAME)
    invitation = team.invitations.create(email="a@example.org", expires_at="2100-01-01T00:00Z")
    mail_invitation(invitation=invitation, sender=member_of(team), link="https://example.org/")
    work()
    assert f"the team “{ISOLATED}” in A task." in mailoutbox[0].body
