from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.frozen.results import freeze
from sciboard.competitions.models import Phase
from sciboard.errors import Declined
from sciboard.teams.membership import add_member
from sciboard.teams.models import Team
from tests.support.builders import (
    client_of,
    fresh,
    make_phase,
    make_team,
    make_user,
    member_of,
    ranks,
    send,
    work,
)
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
TEAM_PAGE = "/competitions/task/team/"
UNSEEN = (
    "\u200b\u200c\u200d\u200e\u2060\u2063\ufeff\u00ad\u034f\u115f\u3164\uffa0\u2800\ufe0f\U000e0041\u3000"
)


def rename(user, name, **fields):
    return client_of(user).post(f"{TEAM_PAGE}name/", {"name": name, **fields}, follow=True).text


def test_a_name_must_be_visible_and_look_new():
    phase = make_phase()
    make_team(phase, "Caf\u00e9 Stra\u00dfe")
    for name in [*UNSEEN, UNSEEN, "\u0301"]:
        with pytest.raises(Declined, match="nothing that can be seen"):
            make_team(phase, name)
    variants = ["CAFÉ STRASSE", "CaféStraße", "Ｃafé Straße", "\U0001d402afé Straße"]
    for name in [*variants, *(f"Cafe{char}\u0301 Straße" for char in UNSEEN)]:
        with pytest.raises(Declined, match="already has a team named “Café Straße”"):
            make_team(phase, name)


def test_names_in_any_script_and_emoji_stay_as_typed():
    phase = make_phase()
    names = ["Lodz", "Łódź", "می\u200cخواهم", "ශ්\u200dරී", "कम", "काम", "清华", "한글", "ทีม", "???"]
    names += ["👩\u200d🔬", "❤\ufe0f", "\U0001fa77", "🇵🇱"]
    assert [make_team(phase, name).name for name in names] == names
    assert make_team(phase, "\ufeffPas\u200bted").name == "Pasted"


def test_the_captain_renames_the_live_board_and_not_a_frozen_result(client):
    phase = make_phase()
    team = make_team(phase, "Alpha")
    send(phase, team, 5)
    work()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=fresh(phase), actor=None)
    assert ranks(phase) == [("Alpha", 1)]
    assert "Rename the team" in rename(member_of(team), "Omega", old_name="Alpha")
    assert ranks(phase) == [("Omega", 1)]
    assert [row["name"] for row in fresh(result).snapshot["rows"]] == ["Alpha"]
    assert phase.competition.audit_log.filter(action="Renamed the team Alpha to Omega").exists()


def test_a_rename_is_refused_to_others_when_stale_and_to_a_taken_name():
    phase = make_phase()
    team, mate = make_team(phase, "Alpha"), make_user()
    make_team(phase, "Beta")
    add_member(team=team, user=mate)
    assert "Only an organizer" in rename(mate, "Omega")
    assert "after you opened the page" in rename(member_of(team), "Omega", old_name="Earlier")
    assert "already has a team" in rename(member_of(team), "be\u200dta")
    Team.objects.update(status="disqualified")
    assert "Only an organizer" in rename(member_of(team), "Omega")
    assert fresh(team).name == "Alpha"


def test_stored_teams_that_collide_keep_working_and_an_organizer_renames_them():
    phase = make_phase()
    first, second = make_team(phase, "Alpha"), make_team(phase, "Beta")
    Team.objects.filter(pk=second.pk).update(name="Al\u200bpha")
    send(phase, second, 5)
    assert "name is saved" in rename(member_of(second), "Al\u200bpha")
    panel = Panel.of(phase)
    panel.post("organize_rename_team", second.pk, name="Gamma")
    panel.post("organize_rename_team", first.pk, name="ALPHA")
    assert [team.name for team in Team.objects.all()] == ["ALPHA", "Gamma"]
