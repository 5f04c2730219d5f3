import pytest
from django.contrib import admin
from django.test import Client

from sciboard.accounts.first_staff import first_staff_path
from sciboard.accounts.models import User
from sciboard.competitions.models import GoldVersion
from sciboard.submissions.models import Evaluation, Submission
from tests.support.builders import client_of, make_phase, make_team, make_user, ranks, send, work

pytestmark = pytest.mark.django_db
FORM = {
    "email": "Staff@example.org",
    "password1": "a long enough phrase",
    "password2": "a long enough phrase",
}


@pytest.fixture
def staff():
    return client_of(User.objects.create_superuser("staff@example.org"))


def test_the_staff_link_works_once(client):
    path = first_staff_path()
    assert client.post(f"{path[:-3]}xx/", FORM).status_code == 404
    assert client.post(path, FORM, follow=True).request["PATH_INFO"] == "/admin/"
    assert User.objects.get(email="staff@example.org").is_superuser
    assert Client().post(path, FORM | {"email": "second@example.org"}).status_code == 404
    assert first_staff_path() is None


def test_the_staff_link_does_not_take_over_an_account(client):
    make_user("staff@example.org")
    assert "already" in client.post(first_staff_path(), FORM).text
    assert not User.objects.get().is_superuser


def test_gold_submissions_and_evaluations_are_read_only(staff):
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 5)
    for model in (GoldVersion, Submission, Evaluation):
        base = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        row = f"{base}{model.objects.get().pk}"
        assert staff.get(f"{row}/change/").status_code == 200
        assert [
            staff.post(url).status_code for url in (f"{row}/change/", f"{row}/delete/", f"{base}add/")
        ] == [403] * 3


def test_every_list_of_the_admin_opens(staff):
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 5)
    for model in admin.site._registry:
        assert staff.get(f"/admin/{model._meta.app_label}/{model._meta.model_name}/").status_code == 200


def test_staff_grant_the_right_to_create_competitions(staff):
    user = make_user()
    form = {"email": user.email, "is_active": "on", "can_create_competitions": "on"}
    staff.post(f"/admin/accounts/user/{user.pk}/change/", form)
    assert User.objects.get(pk=user.pk).can_create_competitions


def test_a_change_in_the_admin_reaches_the_board_and_the_log(staff):
    phase = make_phase()
    team = make_team(phase, "Alpha")
    send(phase, team, 5)
    work()
    assert ranks(phase) == [("Alpha", 1)]
    staff.post(f"/admin/teams/team/{team.pk}/change/", {"name": "Omega", "status": "active"})
    assert ranks(phase) == [("Omega", 1)]
    assert phase.competition.audit_log.first().changes == {"name": ["Alpha", "Omega"]}
