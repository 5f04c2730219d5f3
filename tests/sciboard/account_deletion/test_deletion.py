from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import serializers
from django.utils import timezone

from leaderboard.frozen.results import drift_from, freeze
from sciboard.account_deletion.deleting import delete_account
from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.models import Phase
from sciboard.competitions.running import add_organizer
from sciboard.errors import Declined
from sciboard.submissions.models import Submission
from sciboard.teams.invitations import invite
from sciboard.teams.membership import add_member
from sciboard.teams.models import Invitation, Team
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    make_user,
    member_of,
    send,
    work,
)
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
PAGE = "/accounts/delete/"


def whole_database():
    return "".join(serializers.serialize("json", model.objects.all()) for model in apps.get_models())


def test_a_teams_last_member_goes_and_its_results_stay(client):
    phase = make_phase()
    team = make_team(phase, "Alpha")
    user = member_of(team)
    send(phase, team, 7)
    Submission.objects.update(uploaded_by=user)
    work()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=fresh(phase), actor=None)
    rows, elsewhere = board_rows(phase), client_of(user)
    invite(team=team)

    client.force_login(user)
    assert "Alpha" in client.get(PAGE).text
    assert "Your account is deleted" in client.post(PAGE, {"address": user.email.upper()}, follow=True).text

    assert user.email not in whole_database()
    assert Submission.objects.get().uploader_marks.count() == 1
    assert not Session.objects.exists()
    assert not Invitation.objects.open().exists()
    assert elsewhere.get(api_url(phase, "quota")).status_code == 401
    assert board_rows(phase) == rows
    assert fresh(result).snapshot == result.snapshot
    assert not drift_from(result, fresh(phase))
    panel = Panel.of(phase)
    assert "Alpha" in panel.get("organize_teams")
    assert "Alpha" in panel.get("organize_team", team.pk)


def test_only_an_empty_team_with_no_history_is_deleted():
    phase = make_phase()
    idle, shared, banned = (make_team(phase, name) for name in ("Idle", "Shared", "Banned"))
    add_member(team=shared, user=make_user())
    Team.objects.filter(pk=banned.pk).update(status=Team.Status.DISQUALIFIED)
    for team in (idle, shared, banned):
        delete_account(user=member_of(team))
    assert [(team.name, team.memberships.count()) for team in Team.objects.all()] == [
        ("Shared", 1),
        ("Banned", 0),
    ]


def test_the_address_leaves_logs_and_invitations_and_longer_ones_stay():
    phase = make_phase()
    competition, user = phase.competition, make_user("ann@example.org")
    add_organizer(competition=competition, email=user.email, actor=make_organizer(phase))
    listed = "joann@example.org\nAnn@example.org\nann@example.org.uk"
    record_change(competition, actor=user, action="Changed", changes={"allow_list": ("", listed)})
    invitation = invite(team=make_team(phase, "Alpha"), email=user.email)
    delete_account(user=user)
    log = competition.audit_log
    assert log.filter(action="Added the organizer [deleted account]").exists()
    erased = "joann@example.org\n[deleted account]\nann@example.org.uk"
    assert log.get(action="Changed").changes == {"allow_list": ["", erased]}
    assert fresh(invitation).email == ""


def test_a_sole_organizer_and_the_last_staff_member_are_told_what_to_do_first():
    phase = make_phase()
    user = User.objects.create_superuser("staff@example.org")
    phase.competition.organizers.add(user)
    page = client_of(user).post(PAGE, {"address": user.email}).text
    assert "only organizer of “A task”" in page
    assert "last staff account" in page
    make_organizer(phase)
    with pytest.raises(Declined, match="last staff account"):
        delete_account(user=user)
    User.objects.create_superuser("next@example.org")
    delete_account(user=user)
    assert not User.objects.filter(email="staff@example.org").exists()


@pytest.mark.parametrize(
    ("password", "field", "right"),
    [("a phrase", "password", "a phrase"), (None, "address", "ann@example.org")],
)
def test_it_takes_the_password_or_without_one_the_address(client, password, field, right):
    client.force_login(User.objects.create_user("ann@example.org", password))
    assert "errorlist" in client.post(PAGE, {field: "bob@example.org"}).text
    assert User.objects.exists()
    client.post(PAGE, {field: right})
    assert not User.objects.exists()
