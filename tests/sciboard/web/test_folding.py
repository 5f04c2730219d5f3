import json

import pytest
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.web.folding import folded
from tests.support.builders import (
    api_url,
    client_of,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    send,
    work,
)
from tests.support.pages import listed_ids, phase_page, words_of


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("lodz", "Łódź"),
        ("ŁÓDŹ", "Lodz"),
        ("Łódź", "Ło\u0301dz\u0301"),
        ("tromso strasse", "Tromsø Straße"),
        ("istanbul kadikoy", "İstanbul Kadıköy"),
        ("da nang", "Đà Nẵng"),
        ("king's co2-net", "King’s CO₂–Net"),
        ("ΩΜΕΓΑΣ", "ωμέγας"),
        ("МОСКВА", "Москва"),
        ("ai", "ＡＩ"),
    ],
)
def test_case_accents_and_typography_do_not_matter(typed, text):
    assert folded(typed) == folded(text)


@pytest.mark.parametrize(("typed", "text"), [("α", "a"), ("π", "pi"), ("中", "钟 Zhong"), ("🚀", "rocket")])
def test_other_scripts_are_not_found_by_their_sound(typed, text):
    assert folded(typed) not in folded(text)


@pytest.mark.django_db
@pytest.mark.parametrize("typed", ["lodz", "ŁÓDŹ"])
def test_every_search_box_folds(client, typed):
    gold = [json.loads(line) for line in gold_bytes().splitlines()]
    gold[3]["question"] = "Where is Łódź?"
    phase = make_phase(gold=json.dumps(gold).encode())
    for name in ("Team Łódź", "Zurich", "Aachen"):
        send(phase, make_team(phase, name), 5)
    work()
    staff = client_of(User.objects.create_superuser("staff@example.org"))
    for response in (
        phase_page("board", phase, q=typed),
        phase_page("embed", phase, q=typed),
        client.get(reverse("board_file", args=["task", "test", "csv"]), {"q": typed}),
        staff.get("/admin/teams/team/", {"q": typed}),
    ):
        assert ("Team Łódź" in response.text, "Zurich" in response.text) == (True, False)
    found = client.get(api_url(phase, "leaderboard"), {"q": typed}).json()["rows"]
    assert [row["name"] for row in found] == ["Team Łódź"]
    assert listed_ids(phase_page("explorer", phase, q=typed)) == ["q3"]
    items = reverse("organize_gold_items", args=["task", phase.split_id])
    edited = words_of(client_of(make_organizer(phase)).get(items, {"q": typed}))
    assert ("Where is Łódź?" in edited, "Question 1?" in edited) == (True, False)
