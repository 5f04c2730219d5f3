"""The admin saves nothing that the site refuses elsewhere."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.accounts.users import addresses_of
from sciboard.competitions.creation import create_competition
from sciboard.competitions.running import add_organizer, update_competition
from sciboard.web.admin_bases import CheckedAdmin
from tests.support.builders import (
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    make_user,
    member_of,
)

pytestmark = pytest.mark.django_db
SETTINGS = {"title": "A task", "visibility": "listed", "registration": "open"}
STAFF = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}


@pytest.fixture
def staff():
    return client_of(User.objects.create_superuser("staff@example.org"))


def page_of(row, action="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{action}", args=[row.pk])


def refusal(staff, row, **values):
    response = staff.post(page_of(row), values)
    assert response.status_code == 200
    return response.text


def test_no_model_is_saved_without_the_rules(rf):
    request = rf.get("/")
    request.user = User.objects.create_superuser("staff@example.org")
    pages = admin.site._registry
    assert all(isinstance(page, CheckedAdmin) for page in pages.values())
    assert [
        {model.__name__ for model, page in pages.items() if getattr(page, f"has_{verb}_permission")(request)}
        for verb in ("add", "change", "delete")
    ] == [{"User"}, {"User", "Competition", "Team"}, {"User"}]


def test_a_competition_keeps_an_organizer_and_gets_none_from_a_team(staff):
    phase = make_phase()
    competition, organizer, colleague = phase.competition, make_organizer(phase), make_user()
    member = member_of(make_team(phase, "Alpha"))

    page = refusal(staff, competition, **SETTINGS | {"title": "Typed"}, organizers=[colleague.pk, member.pk])
    assert ("would see the hidden gold" in page, 'value="Typed"' in page) == (True, True)
    assert "needs an organizer" in refusal(staff, competition, **SETTINGS)
    assert (list(competition.organizers.all()), fresh(competition).title) == ([organizer], "A task")

    staff.post(page_of(competition), SETTINGS | {"organizers": colleague.pk, "is_sample": "on"})
    assert (list(competition.organizers.all()), fresh(competition).is_sample) == ([colleague], True)
    assert competition.audit_log.filter(actor__email="staff@example.org").count() == 3


def test_a_competitions_settings_are_checked_and_its_slug_stays(staff):
    draft = create_competition(slug="draft", title="A task", actor=None)
    assert "Add a phase before" in refusal(staff, draft, **SETTINGS)
    closed = SETTINGS | {"visibility": "draft", "registration": "allow_list"}
    assert "nobody could register" in refusal(staff, draft, **closed)

    staff.post(page_of(draft), closed | {"allow_list": "example.org", "slug": "moved"})

    saved = fresh(draft)
    assert (saved.slug, saved.visibility, saved.registration) == ("draft", "draft", "allow_list")


def test_an_old_tab_undoes_nothing(staff):
    competition = make_phase().competition

    def shown():
        return re.search(r'name="shown" value="(\w+)"', staff.get(page_of(competition)).text)[1]

    old = shown()
    update_competition(competition=competition, actor=None, visibility="unlisted")
    assert "changed elsewhere" in refusal(staff, competition, **SETTINGS, shown=old)
    assert fresh(competition).visibility == "unlisted"
    staff.post(page_of(competition), SETTINGS | {"shown": shown()})
    assert fresh(competition).visibility == "listed"


@pytest.mark.parametrize("name", ["Alpha", "ALPHA "])
def test_a_team_cannot_take_anothers_name(staff, name):
    phase = make_phase()
    _, team = make_team(phase, "Alpha"), make_team(phase, "Beta")
    assert "already has a team named" in refusal(staff, team, name=name)
    assert fresh(team).name == "Beta"


def test_a_team_is_not_disqualified_without_the_panels_reason(staff):
    team = make_team(make_phase(), "Alpha")
    staff.post(page_of(team), {"name": "Alpha", "status": "disqualified"})
    assert fresh(team).status == "active"


def test_an_address_is_stored_in_lower_case_and_is_nobody_elses(staff):
    owner, user = make_user("owner@example.org"), make_user()
    EmailAddress.objects.create(user=owner, email="confirmed@example.org", verified=True)
    EmailAddress.objects.create(user=owner, email="claimed@example.org")
    for taken in ("Owner@example.org", "confirmed@example.org"):
        assert "belongs to another account" in refusal(staff, user, email=taken, is_active="on")
        added = staff.post("/admin/accounts/user/add/", {"email": taken, "usable_password": "false"})
        assert "belongs to another account" in added.text

    staff.post(page_of(user), {"email": "Claimed@example.org", "is_active": "on"})
    staff.post("/admin/accounts/user/add/", {"email": "New@example.org", "usable_password": "false"})

    assert (fresh(user).email, User.objects.latest("pk").email) == ("claimed@example.org", "new@example.org")
    assert "claimed@example.org" not in addresses_of(owner)


def test_a_team_member_does_not_reach_hidden_gold_as_a_superuser(staff):
    member, other = member_of(make_team(make_phase(), "Alpha")), make_user()
    assert "would see the hidden gold" in refusal(staff, member, email=member.email, **STAFF)
    staff.post(page_of(other), {"email": other.email, **STAFF})
    assert [fresh(user).is_superuser for user in (member, other)] == [False, True]


@pytest.mark.parametrize("right", list(STAFF))
def test_the_last_staff_account_keeps_its_rights(staff, right):
    user, rest = User.objects.get(), {name: "on" for name in STAFF if name != right}
    assert "last staff account" in refusal(staff, user, email=user.email, **rest)
    assert getattr(fresh(user), right)


def test_an_account_goes_as_if_its_owner_had_deleted_it(staff):
    phase, user = make_phase(), make_user("leaver@example.org")
    competition = phase.competition
    add_organizer(competition=competition, email=user.email, actor=None)
    competition.acceptances.create(user=user, text="Be fair.")
    assert "only organizer" in refusal(staff, user, email=user.email)
    assert "only organizer" in staff.post(page_of(user, "delete"), {"post": "yes"}, follow=True).text
    staff.post(
        "/admin/accounts/user/", {"action": "delete_selected", "_selected_action": user.pk, "post": "yes"}
    )
    assert fresh(user).is_active

    make_organizer(phase)
    staff.post(page_of(user, "delete"), {"post": "yes"})

    assert not User.objects.filter(pk=user.pk).exists()
    assert not competition.audit_log.filter(action__contains="leaver@").exists()


def test_the_list_of_accounts_grants_the_right_to_create_competitions(staff):
    user = make_user()
    row = {"form-0-id": user.pk, "form-0-can_create_competitions": "on"}
    staff.post("/admin/accounts/user/", {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "_save": "", **row})
    assert fresh(user).can_create_competitions
