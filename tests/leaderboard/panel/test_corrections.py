import io
import json
import re

import pytest
from django.urls import reverse

from sciboard.competitions.gold import draft_gold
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
from tests.support.panel import after_jobs

pytestmark = pytest.mark.django_db


def address(phase, page=""):
    return reverse(f"organize_gold{page}", args=["task", phase.split_id])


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
    assert "1 dropped" in organizer.post(url, form | {"drop": "yes"}, follow=True).text
    assert (
        "No correction is pending" in organizer.post(address(phase), {"restore": odd["id"]}, follow=True).text
    )


def test_only_the_competitions_organizers_find_these_pages():
    phase = make_phase()
    urls = [address(phase, page) + "?id=q0" for page in ("", "_upload", "_items", "_item")]
    urls.append(reverse("organize_results", args=["task", "test"]))
    outsiders = member_of(make_team(phase, "Alpha")), make_organizer(make_phase("other"))
    assert {client_of(make_organizer(phase)).get(url).status_code for url in urls} == {200}
    for outsider in map(client_of, outsiders):
        assert {ask(url).status_code for url in urls for ask in (outsider.get, outsider.post)} == {404}
    assert outsider.get(reverse("organize_gold", args=["other", phase.split_id])).status_code == 404
