"""Neither a new team nor a new account gives a person a fresh quota."""

import io
from datetime import timedelta

import pytest
from django.utils import timezone

from sciboard.account_deletion.deleting import delete_account
from sciboard.accounts.models import User
from sciboard.submissions.models import UploaderMark
from sciboard.submissions.quota import quota_of
from sciboard.submissions.runs import withdraw
from sciboard.teams.invitations import accept, invite
from sciboard.teams.membership import add_member, create_team, remove_member
from sciboard.teams.registration import register_team
from tests.support.builders import (
    api_url,
    client_of,
    make_phase,
    make_team,
    make_user,
    member_of,
    prediction_bytes,
    send,
)

pytestmark = pytest.mark.django_db
ADDRESS = "ann@example.org"


def has_uploaded(**quota):
    phase = make_phase(**quota)
    team, user = make_team(phase, "Alpha"), make_user(ADDRESS)
    add_member(team=team, user=user)
    send(phase, team, 5, by=user)
    return phase, user


def leaves(user):
    remove_member(membership=user.memberships.get(), actor=user)
    return user


def is_removed(user):
    membership = user.memberships.get()
    remove_member(membership=membership, actor=member_of(membership.team))
    return user


def signs_up_again(user):
    delete_account(user=user)
    return make_user(ADDRESS.upper())


def signs_up_again_with_runs_of_0_1_0(user):
    UploaderMark.objects.all().delete()
    return signs_up_again(user)


def frees_the_address(user):
    User.objects.filter(pk=user.pk).update(email="other@example.org")
    return make_user(ADDRESS)


def joins(phase, user):
    team = make_team(phase, "Beta")
    accept(invitation=invite(team=team), user=user)
    return team


def founds(phase, user):
    return create_team(competition=phase.competition, name="Beta", founder=user)


def upload(phase, user, right=6):
    file = io.BytesIO(prediction_bytes(right))
    return client_of(user).post(api_url(phase, "submissions"), {"file": file})


@pytest.mark.parametrize("enter", [joins, founds])
@pytest.mark.parametrize(
    "go", [leaves, is_removed, signs_up_again, signs_up_again_with_runs_of_0_1_0, frees_the_address]
)
def test_uploads_follow_the_person(go, enter):
    phase, user = has_uploaded(total_quota=1)
    enter(phase, user := go(user))
    refused = upload(phase, user)
    assert (refused.status_code, "another team" in refused.json()["detail"]) == (429, True)
    assert client_of(user).get(api_url(phase, "quota")).json()["remaining"] == 0
    assert "another team" in client_of(user).get("/competitions/task/team/").text


def test_a_new_account_needs_approval_for_a_team_as_the_old_one_did():
    phase, user = has_uploaded()
    team = register_team(competition=phase.competition, name="Beta", founder=signs_up_again(user))
    assert team.status == "pending"


def test_new_teammates_lose_nothing_and_an_organizer_can_grant_more():
    phase, user = has_uploaded(total_quota=1)
    team = joins(phase, leaves(user))
    assert upload(phase, member_of(team)).status_code == 202
    team.grants.create(phase=phase, extra_submissions=1)
    assert upload(phase, user, 7).status_code == 202


def test_only_what_was_charged_follows_and_a_daily_quota_forgets_it():
    phase, user = has_uploaded(daily_quota=3)
    withdraw(submission=send(phase, user.memberships.get().team, 6, by=user), actor=user)
    team, now = joins(phase, leaves(user)), timezone.now()
    left = [quota_of(team, phase, at, user).remaining for at in (now, now + timedelta(days=1))]
    assert left == [2, 3]


def test_somebody_who_never_uploaded_starts_afresh():
    phase, user = has_uploaded(total_quota=1)
    bystander = leaves(member_of(user.memberships.get().team))
    register_team(competition=phase.competition, name="Beta", founder=bystander)
    assert upload(phase, bystander).status_code == 202
