import io
import json
import re

import pytest
from django.urls import reverse

from sciboard.competitions.gold import draft_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.submissions.corrections import propose_edits
from tests.support.builders import (
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    ranks,
    send,
    work,
)
from tests.support.pages import words_of
from tests.support.panel import Panel, after_jobs
from tests.support.review import MATHVISTA_GOLD

pytestmark = pytest.mark.django_db


def address(phase, page=""):
    return reverse(f"organize_gold{page}", args=["task", phase.split_id])


def seen_on(page):
    return re.search(r'name="seen" value="([^"]+)"', page)[1]


def as_a_browser_sends(page):
    return {field.name: (field.value() or "").replace("\n", "\r\n") for field in page.context["form"]}


def test_an_organizer_uploads_previews_publishes_and_goes_back():
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 7)
    send(phase, make_team(phase, "Beta"), 8, wrong="C")
    organizer, url = client_of(make_organizer(phase)), address(phase)
    content = "id,label\n" + "".join(f"q{n},{'A' if n < 8 else 'B'}\n" for n in range(10))
    work()
    refused = organizer.post(address(phase, "_upload"), {"file": io.BytesIO(b"")}, follow=True)
    assert "The file is empty" in after_jobs(organizer, refused).text
    upload = {"file": io.BytesIO(content.encode()), "rename": "label = answer"}
    page = after_jobs(organizer, organizer.post(address(phase, "_upload"), upload, follow=True)).text
    assert "Items: 2 changed" in page
    assert "0 of 2 runs are done" in page
    work()
    alpha = re.search(r">\s*Alpha\s*</th>(.*?)</tr>", organizer.get(url).text, re.DOTALL)[1]
    assert re.findall(r">([^<]+)</td>", alpha) == ["2", "1", "70.0", "90.0", "+20.0", "up 1"]
    organizer.post(url, {"publish": fresh(phase.split).pending_gold_id})
    assert ranks(phase) == [("Alpha", 1), ("Beta", 2)]
    for button in ("return", "publish"):
        organizer.post(url, {button: phase.split.gold_id})
    assert ranks(phase) == [("Beta", 1), ("Alpha", 2)]
    assert "has changed since" in organizer.post(url, {"discard": "x"}, follow=True).text


def test_editing_an_item_changes_only_what_was_typed_over():
    odd = {"id": "a/b?&c", "question": " Two\nlines ", "options": ["é", "x"], "answers": None, "answer": "A"}
    phase = make_phase(gold=gold_bytes() + b"\n" + json.dumps(odd).encode())
    organizer = client_of(make_organizer(phase))
    [url] = re.findall(
        r'href="(\S+\?id=\S+)"', organizer.get(address(phase, "_items"), {"q": "LINES two"}).text
    )
    form = as_a_browser_sends(organizer.get(url))
    assert "changes nothing" in organizer.post(url, form).text
    assert "not valid JSON" in organizer.post(url, form | {"field1": "[oops"}).text
    organizer.post(url, form | {"answers": "A\r\n B\r\n", "field1": '["y", "x"]'})
    item = draft_gold(fresh(phase.split)).items[-1]
    assert item.answers == ("A", "B")
    assert item.fields == {"question": " Two\nlines ", "options": ["y", "x"], "answers": None}
    form = as_a_browser_sends(organizer.get(url))
    assert "1 dropped" in organizer.post(url, form | {"drop": "yes"}, follow=True).text
    assert (
        "No correction is pending" in organizer.post(address(phase), {"restore": odd["id"]}, follow=True).text
    )


def two_organizers_open(phase, item_id):
    url = f"{address(phase, '_item')}?id={item_id}"
    clients = [client_of(make_organizer(phase)) for _ in range(2)]
    return url, *((client, as_a_browser_sends(client.get(url))) for client in clients)


def test_a_second_save_of_one_item_is_shown_the_first_and_undoes_nothing():
    phase = make_phase()
    url, (first, own), (second, stale) = two_organizers_open(phase, "q0")
    first.post(url, own | {"answers": "B"})

    page = second.post(url, stale | {"field0": "Better?", "note": "Clearer"})

    assert "changed this item since you opened it: Answers: A → B" in words_of(page)
    item = draft_gold(fresh(phase.split)).items[0]
    assert (item.answers, item.fields["question"]) == (("B",), "Question 0?")
    second.post(url, as_a_browser_sends(page))
    split = fresh(phase.split)
    item = draft_gold(split).items[0]
    assert (item.answers, item.fields["question"], split.pending_gold.note) == (("B",), "Better?", "Clearer")


def test_a_stale_form_neither_drops_an_edited_item_nor_brings_back_a_dropped_one():
    phase = make_phase()
    url, (first, own), (second, stale) = two_organizers_open(phase, "q0")
    first.post(url, own | {"answers": "B"})
    assert "since you opened it" in second.post(url, stale | {"drop": "yes"}).text
    assert second.post(url, stale | {"seen": "cut off"}).status_code == 400
    first.post(url, as_a_browser_sends(first.get(url)) | {"drop": "yes"})
    assert "has been dropped since" in second.post(url, stale | {"answers": "C"}, follow=True).text
    assert "q0" not in draft_gold(fresh(phase.split)).ids


def test_an_edit_of_another_item_does_not_make_a_form_stale():
    phase = make_phase()
    url, (client, form), _ = two_organizers_open(phase, "q0")
    propose_edits(split=phase.split, edits={"q1": Edit(answers=["C"])}, actor=None)
    client.post(url, form | {"answers": "B"})
    assert [item.answers for item in draft_gold(fresh(phase.split)).items[:2]] == [("B",), ("C",)]


def test_an_added_item_can_be_taken_back_but_not_from_a_stale_page():
    phase = make_phase()
    panel = Panel.of(phase)
    page = panel.post("organize_gold_upload", phase.split_id, file=gold_bytes(12))
    assert re.findall(r'name="restore" value="(\w+)"', page) == ["q10", "q11"]
    page, stale = (
        panel.post("organize_gold", phase.split_id, restore="q10", seen=seen_on(page)),
        seen_on(page),
    )
    assert draft_gold(fresh(phase.split)).ids[9:] == ("q9", "q11")
    assert "has changed since" in panel.post("organize_gold", phase.split_id, restore="q11", seen=stale)
    assert "No correction" in panel.post("organize_gold", phase.split_id, restore="q11", seen=seen_on(page))


def test_an_upload_does_not_replace_a_correction_that_its_sender_has_not_seen():
    phase = make_phase()
    panel = Panel.of(phase)
    page = panel.get("organize_gold_upload", phase.split_id)
    version = propose_edits(split=phase.split, edits={"q1": Edit(answers=["C"])}, actor=None)
    page = panel.post("organize_gold_upload", phase.split_id, file=gold_bytes(11), seen=seen_on(page))
    assert "has changed since" in page
    assert fresh(phase.split).pending_gold == version
    page = panel.post("organize_gold_upload", phase.split_id, file=gold_bytes(11), seen=seen_on(page))
    assert "Items: 1 added" in page


def test_neither_an_edit_nor_an_upload_brings_in_an_answer_that_nothing_matches():
    phase = make_phase(benchmark="mathvista", gold=MATHVISTA_GOLD)
    url, (client, form), _ = two_organizers_open(phase, "choice")
    assert "would read it as “green”" in client.post(url, form | {"answers": "B"}).text
    assert "could match “red”" in client.post(url, form | {"field2": '["pink", "green"]'}).text
    upload = b"pid,answer\nchoice,green\ncount,3.0\nflawed,0.50\n"
    page = Panel.of(phase).post("organize_gold_upload", phase.split_id, file=upload)
    assert re.findall("could match “(.*?)”", page) == ["3.0"]
    assert fresh(phase.split).pending_gold is None


def test_an_old_unmatchable_answer_holds_up_no_other_edit_of_its_item():
    phase = make_phase(benchmark="mathvista", gold=MATHVISTA_GOLD)
    url, (client, form), _ = two_organizers_open(phase, "flawed")
    assert client.post(url, form | {"field0": "Which share?"}).status_code == 302


def test_only_the_competitions_organizers_find_these_pages():
    phase = make_phase()
    urls = [address(phase, page) + "?id=q0" for page in ("", "_upload", "_items", "_item")]
    urls.append(reverse("organize_results", args=["task", "test"]))
    outsiders = member_of(make_team(phase, "Alpha")), make_organizer(make_phase("other"))
    assert {client_of(make_organizer(phase)).get(url).status_code for url in urls} == {200}
    for outsider in map(client_of, outsiders):
        assert {ask(url).status_code for url in urls for ask in (outsider.get, outsider.post)} == {404}
    assert outsider.get(reverse("organize_gold", args=["other", phase.split_id])).status_code == 404
