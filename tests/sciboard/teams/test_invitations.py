import html
import re

import pytest
from django.utils import timezone

from sciboard.accounts.users import vouch_for
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.teams.invitations import accept, invite
from sciboard.teams.models import Invitation
from tests.support.builders import client_of, make_phase, make_team, make_user, member_of, work

pytestmark = pytest.mark.django_db
TEAM_PAGE = "/competitions/task/team/"
SIGN_UP = {
    "email": "new@example.org",
    "password1": "a long enough phrase",
    "password2": "a long enough phrase",
}


@pytest.fixture
def team():
    return make_team(make_phase(), "R&D")


def test_a_copied_link_survives_sign_up_and_works_once(team, client):
    Competition.objects.update(terms="Be fair.")
    page = client_of(member_of(team)).post(f"{TEAM_PAGE}invitations/", follow=True).text
    link = re.search(r"http://testserver(/invitations/\w+/)", page)[1]
    sign_up = html.unescape(re.search(r'href="([^"]+)">Create an account', client.get(link).text)[1])
    arrived = client.post(sign_up, SIGN_UP, follow=True)
    assert arrived.request["PATH_INFO"] == link
    assert "terms first" in client.post(link).text
    assert team.memberships.count() == 1

    client.post(link, {"terms": re.search(r'name="terms" value="(\w+)"', arrived.text)[1]})
    assert team.memberships.last().user.acceptances.get().text == "Be fair."
    assert client.post(link).url == TEAM_PAGE
    assert client_of(make_user()).post(link).status_code == 404


def test_an_invitation_goes_by_mail(team, settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://board.example.org"
    client_of(member_of(team)).post(f"{TEAM_PAGE}invitations/", {"email": "New@example.org"})
    work()
    [message] = mailoutbox
    assert message.to == ["new@example.org"]
    assert "“R&D”" in message.body
    assert f"https://board.example.org/invitations/{Invitation.objects.get().key}/" in message.body


def test_revoked_and_expired_links_admit_nobody(team):
    revoked, expired = invite(team=team), invite(team=team)
    revoke = f"{TEAM_PAGE}invitations/{revoked.pk}/revoke/"
    rival = member_of(make_team(team.competition.phases.get(), "Beta"))
    assert client_of(rival).post(revoke).status_code == 404
    client_of(member_of(team)).post(revoke)
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    for invitation in (revoked, expired):
        with pytest.raises(Declined, match="no longer open"):
            accept(invitation=invitation, user=make_user())


def test_a_person_has_one_team(team):
    rival = member_of(make_team(team.competition.phases.get(), "Beta"))
    with pytest.raises(Declined, match="already in the team “Beta”"):
        accept(invitation=invite(team=team), user=rival)
    assert team.invitations.open().count() == 1


def test_the_site_shows_an_invitation_only_to_a_confirmed_address(team):
    invitation, user = invite(team=team, email="new@example.org"), make_user("new@example.org")
    assert invitation.key not in client_of(user).get(TEAM_PAGE).text
    vouch_for(user)
    assert invitation.key in client_of(user).get(TEAM_PAGE).text


def test_invitations_are_limited_and_need_a_real_address(team):
    with pytest.raises(Declined, match="not an email address"):
        invite(team=team, email="a@example.org\nBcc: b@example.org")
    for _ in range(30):
        invite(team=team)
    with pytest.raises(Declined, match="30 invitations"):
        invite(team=team)


def test_an_address_too_long_for_the_database_is_declined(team):
    with pytest.raises(Declined, match="not an email address"):
        invite(team=team, email="a" * 250 + "@example.org")
