import re

import pytest

from sciboard.accounts.users import vouch_for
from sciboard.competitions.models import Competition
from sciboard.errors import Declined, NotAllowed
from sciboard.teams import invitations
from sciboard.teams.membership import add_member, remove_member
from sciboard.teams.models import Team, TermsAcceptance
from sciboard.teams.registration import register_team
from tests.support.builders import client_of, fresh, make_phase, make_team, make_user, member_of, send

pytestmark = pytest.mark.django_db
TEAM_PAGE = "/competitions/task/team/"
LIST = "Ada@Example.net\r\n@example.org, *.lab.example.com\n"


def competition_with(**fields):
    competition = make_phase().competition
    Competition.objects.update(**fields)
    return fresh(competition)


def confirmed(email):
    user = make_user(email)
    vouch_for(user)
    return user


def shown_version(client):
    return re.search(r'name="terms" value="(\w+)"', client.get(TEAM_PAGE).text)[1]


@pytest.mark.parametrize(("registration", "status"), [("open", "active"), ("approved", "pending")])
def test_a_new_team_waits_only_where_teams_are_approved(registration, status):
    competition_with(registration=registration)
    client_of(make_user()).post(TEAM_PAGE, {"name": "Alpha"})
    assert Team.objects.get().status == status


@pytest.mark.parametrize(
    "email", ["ada@example.net", "b@example.org", "c@cs.example.org", "d@lab.example.com"]
)
def test_listed_addresses_are_admitted(email):
    competition = competition_with(registration="allow_list", allow_list=LIST)
    assert register_team(competition=competition, name="Alpha", founder=confirmed(email)).status == "active"


@pytest.mark.parametrize(
    "email", ["b@example.net", "xada@example.net", "b@notexample.org", "b@example.org.test"]
)
def test_addresses_that_only_look_listed_are_not(email):
    competition = competition_with(registration="allow_list", allow_list=LIST)
    with pytest.raises(NotAllowed, match="listed"):
        register_team(competition=competition, name="Alpha", founder=confirmed(email))


def test_an_unconfirmed_address_needs_the_mail_or_else_an_organizer(settings):
    competition, user = competition_with(registration="allow_list", allow_list=LIST), make_user()
    settings.SENDS_MAIL = True
    with pytest.raises(NotAllowed, match="not confirmed"):
        register_team(competition=competition, name="Alpha", founder=user)
    settings.SENDS_MAIL = False
    assert register_team(competition=competition, name="Alpha", founder=user).status == "pending"


def test_an_invitation_is_no_way_around_the_list():
    competition = competition_with(registration="allow_list", allow_list=LIST)
    team = register_team(competition=competition, name="Alpha", founder=confirmed("a@example.org"))
    invitation, listed = invitations.invite(team=team), make_user("b@example.org")
    for user in (confirmed("b@example.net"), listed):
        with pytest.raises(NotAllowed):
            invitations.accept(invitation=invitation, user=user)
    vouch_for(listed)
    invitations.accept(invitation=invitation, user=listed)
    assert team.memberships.count() == 2


def test_each_text_of_the_terms_is_accepted_and_kept():
    competition_with(terms="Be fair.")
    client = client_of(make_user())
    assert "terms first" in client.post(TEAM_PAGE, {"name": "Alpha"}).text
    assert not Team.objects.exists()
    first = shown_version(client)
    client.post(TEAM_PAGE, {"name": "Alpha", "terms": first})

    Competition.objects.update(terms="Be fair.\r\n")
    assert "have changed" not in client.get(TEAM_PAGE).text
    Competition.objects.update(terms="Be kind.")
    assert "have changed" in client.get(TEAM_PAGE).text
    assert "while this page was open" in client.post(f"{TEAM_PAGE}terms/", {"terms": first}, follow=True).text
    client.post(f"{TEAM_PAGE}terms/", {"terms": shown_version(client)})
    assert list(TermsAcceptance.objects.values_list("text", flat=True)) == ["Be fair.", "Be kind."]


def test_leaving_gives_no_fresh_quota():
    phase = make_phase(total_quota=1)
    team = make_team(phase, "Alpha")
    user = member_of(team)
    send(phase, team, 5, by=user)
    with pytest.raises(Declined, match="needs a member"):
        remove_member(membership=team.memberships.first(), actor=user)
    add_member(team=team, user=make_user())
    remove_member(membership=team.memberships.first(), actor=user)
    assert register_team(competition=phase.competition, name="Beta", founder=user).status == "pending"


def test_only_the_first_member_removes_others_and_an_empty_team_goes():
    team = make_team(make_phase(), "Alpha")
    add_member(team=team, user=make_user())
    first, second = team.memberships.all()
    invitations.invite(team=team)
    client_of(second.user).post(f"{TEAM_PAGE}members/{first.pk}/remove/")
    assert team.memberships.count() == 2
    client_of(first.user).post(f"{TEAM_PAGE}members/{second.pk}/remove/")
    assert list(team.memberships.all()) == [first]
    assert not team.invitations.open()
    client_of(first.user).post(f"{TEAM_PAGE}members/{first.pk}/remove/")
    assert not Team.objects.exists()
