import io
import zipfile

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.images import add_images
from sciboard.competitions.models import Competition, Split
from sciboard.errors import NotAllowed
from sciboard.studies.people import remove_person
from sciboard.teams.membership import add_member, create_team
from tests.support.builders import client_of, make_phase, make_team, make_user, member_of
from tests.support.panel import Panel
from tests.support.studies import figures_gold, held, make_study, save

pytestmark = pytest.mark.django_db
FORM = {"title": "Check", "links": 0, "seed": 1, "overlap_percent": 0, "overlap_people": 2}


@pytest.fixture
def phase():
    return make_phase(gold=figures_gold())


def link_of(person):
    return reverse("study_invitation", args=[person.key])


def test_a_link_is_mailed_admits_one_person_and_leads_to_the_masthead(phase, settings, mailoutbox):
    settings.SENDS_MAIL = True
    page = Panel.of(phase).post("organize_new_study", "test", "human", **FORM, addresses="New@example.org")
    link, client = link_of(phase.studies.get().people.get()), client_of(make_user())
    assert link in page
    assert (mailoutbox[0].to, link in mailoutbox[0].body) == (["new@example.org"], True)
    assert "Your studies" not in client.get("/").text

    assert "0 of 12 done" in client.post(link, follow=True).text

    assert "Your studies" in client.get("/").text
    assert "Check" in client.get(reverse("studies")).text
    assert client_of(make_user()).post(link).status_code == 410


def test_a_person_sees_their_own_items_and_images_alone_even_in_a_draft(phase):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as images:
        for number in range(6):
            with images.open(f"{number}.png", "w") as file:
                Image.new("RGB", (9, 9)).save(file, "PNG")
    add_images(split=phase.split, source=archive)
    Competition.objects.update(visibility="draft")
    _, (first, second) = make_study(phase, "human")

    def statuses(client, person):
        one = person.assignments.first()
        image = reverse("image", args=[phase.split.images.get(name=one.item.fields["image"]).alias])
        return [client.get(url).status_code for url in (one.get_absolute_url(), image)]

    client = client_of(first.user)
    assert statuses(client, first) == [200, 200]
    assert statuses(client, second) == [404, 404]
    assert statuses(Client(), first) == [302, 404]
    assert save(second.assignments.first(), client, picked="A").status_code == 404


def test_a_team_member_is_not_let_into_a_study_of_hidden_gold(phase):
    member, panel = member_of(make_team(phase, "Alpha")), Panel.of(phase)

    assert "is in a team" in panel.post(
        "organize_new_study", "test", "validation", **FORM, addresses=member.email
    )
    assert not phase.studies.exists()

    panel.post("organize_new_study", "test", "validation", **FORM | {"links": 1})
    person = phase.studies.get().people.get()
    assert "is in a team" in client_of(member).post(link_of(person), follow=True).text
    assert not member.study_places.exists()


def test_whoever_was_shown_hidden_gold_never_joins_a_team(phase):
    team = make_team(phase, "Alpha")
    _, [person] = make_study(phase, "validation", 1)
    remove_person(person=person, actor=None)
    Split.objects.update(gold_is_public=True)

    with pytest.raises(NotAllowed, match="hidden gold"):
        create_team(competition=phase.competition, name="Beta", founder=person.user)
    with pytest.raises(NotAllowed, match="hidden gold"):
        add_member(team=team, user=person.user)
    add_member(team=team, user=make_study(phase, "human", 1)[1][0].user)


def test_a_member_may_check_public_gold_until_it_is_hidden_again():
    phase = make_phase(public_gold=True)
    _, [person] = make_study(phase, "validation", [member_of(make_team(phase, "Alpha"))])
    client, url = client_of(person.user), person.assignments.first().get_absolute_url()
    assert client.get(url).status_code == 200

    Split.objects.update(gold_is_public=False)

    assert client.get(url).status_code == 404


def test_a_deleted_account_leaves_its_judgments_but_no_address_or_open_link(phase):
    study, [person] = make_study(phase, "human", 1)
    save(person.assignments.first(), picked="A")
    address = person.user.email

    delete_account(user=person.user)

    page = Panel.of(phase).get("organize_study", study.pk)
    assert ("1 of 12" in page, address in page) == (True, False)
    assert Client().get(link_of(person)).status_code == 410


@pytest.mark.parametrize("by_address", [True, False])
def test_a_removed_person_is_invited_back_to_their_own_place(phase, by_address):
    study, (person, other) = make_study(phase, "human", overlap_percent=100)
    judged, panel, client = person.assignments.first(), Panel.of(phase), client_of(person.user)
    save(judged, picked="A")
    for one in (person, other):
        panel.post("organize_study_remove_person", one.pk)
    invited = {"addresses": person.user.email, "links": 0} if by_address else {"links": 1}
    assert "They are invited" in panel.post("organize_study_invite", study.pk, **invited)
    panel.post("organize_study_assign", study.pk)
    link = link_of(study.people.last())
    assert client.get(judged.get_absolute_url()).status_code == 404

    assert "1 of 12 done" in client.post(link, follow=True).text

    assert (list(study.people.all()), len(held(person))) == ([person, other], 12)
    assert client.get(link).url == reverse("study", args=[study.pk])
    assert "invited to this study already" in panel.post(
        "organize_study_invite", study.pk, addresses=person.user.email, links=0
    )
