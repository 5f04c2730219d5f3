import json
from datetime import timedelta

import pytest
from django.utils import timezone

from sciboard.competitions.models import Image, Split
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_scored_reference
from sciboard.submissions.runs import withdraw
from tests.needs import shared_data
from tests.support.builders import (
    client_of,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)
from tests.support.pages import listed_ids, phase_page, words_of
from tests.support.studies import figures_gold

pytestmark = pytest.mark.django_db


def test_filters_and_search_combine():
    phase = make_phase()
    assert sorted(listed_ids(phase_page("explorer", phase, **{"by-domain": "odd"}))) == [
        f"q{n}" for n in (1, 3, 5, 7, 9)
    ]
    assert listed_ids(phase_page("explorer", phase, q="3? QUESTION", **{"by-domain": "odd"})) == ["q3"]
    assert "No item matches" in words_of(phase_page("explorer", phase, q="3?", **{"by-domain": "even"}))
    assert "Select a valid choice" in words_of(phase_page("explorer", phase, **{"by-domain": "none"}))
    assert phase_page("explorer_item", phase, id="absent").status_code == 404


def test_public_gold_shows_mistakes_and_what_nobody_gets_right():
    phase = make_phase(public_gold=True)
    run = send(phase, make_team(phase, "Alpha"), 6)
    send(phase, make_team(phase, "Beta"), 8, wrong="C")
    work()
    assert listed_ids(phase_page("explorer", phase, run=run.pk, show="wrong")) == ["q6", "q7", "q8", "q9"]
    assert listed_ids(phase_page("explorer", phase, run=run.pk, show="right")) == [f"q{n}" for n in range(6)]
    assert listed_ids(phase_page("explorer", phase, show="unsolved")) == ["q8", "q9"]
    assert "Choose whose answers" in words_of(phase_page("explorer", phase, show="wrong"))
    own = phase_page("explorer_item", phase, client_of(member_of(run.team)), id="q7")
    assert "Gold A Alpha: Submission 1 B wrong Beta A right" in words_of(own).replace(
        "Beta: Submission 1", "Beta"
    )


def test_what_nobody_gets_right_follows_the_board():
    phase = make_phase(public_gold=True)
    for right, left in [(7, ["q7", "q8", "q9"]), (9, ["q9"])]:
        best = send(phase, make_team(phase, f"Team {right}"), right)
        work()
        assert listed_ids(phase_page("explorer", phase, show="unsolved")) == left
    withdraw(submission=best, actor=member_of(best.team))
    assert listed_ids(phase_page("explorer", phase, show="unsolved")) == ["q7", "q8", "q9"]


def test_gold_that_is_hidden_again_is_not_served_from_a_cache():
    phase = hidden_claims("one", 0)

    def seen():
        return [words_of(phase_page("explorer", phase, q=words)) for words in ("", "refuted")]

    before = seen()
    Split.objects.update(gold_is_public=True)
    assert "6 of 12 items" in seen()[1]
    Split.objects.update(gold_is_public=False)
    assert seen() == before


def test_an_answer_comes_with_what_the_grader_read():
    gold = [{"pid": "1", "question": "How many?", "answer": "12", "question_type": "free_form"}]
    phase = make_phase(benchmark="mathvista", gold=json.dumps(gold).encode(), public_gold=True)
    responses = [{"pid": "1", "response": "Of 3 and 4, <i>so</i> the answer is 7."}]
    submit(phase=phase, team=make_team(phase, "Alpha"), upload=upload_of(json.dumps(responses).encode()))
    work()
    assert "<i>so</i> the answer is 7. Extracted answer: 7 wrong" in words_of(phase_page("explorer", phase))


def hidden_claims(slug, shift):
    """The same inputs and seed. Labels, hidden categories and the order of the file depend on `shift`."""
    gold = [
        {"claim_id": f"c{n}", "claim": f"Claim {n}", "domain": "ml", "evi_path": f"{shift}-{n}.png"}
        | {"label": ("Supported", "Refuted")[(n + shift) % 2], "operation": f"swap{(n + shift) % 3}"}
        for n in range(12)
    ]
    content = json.dumps(gold[shift:] + gold[:shift]).encode()
    phase = make_phase(slug, benchmark="sciclaimeval-task1", gold=content, public_percent=25 + 50 * shift)
    Split.objects.update(seed="fixed")
    return phase


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("explorer", {}),
        ("explorer", {"q": "refuted"}),
        ("explorer", {"by-operation": "swap1", "show": "unsolved", "run": "1"}),
        ("explorer_item", {"id": "c3"}),
    ],
)
def test_no_page_depends_on_hidden_gold(route, query):
    phases = hidden_claims("one", 0), hidden_claims("two", 1)

    def seen(client_for):
        return {words_of(phase_page(route, one, client_for(one), **query)) for one in phases}

    if "run" not in query:
        assert len(seen(lambda phase: client_of(make_organizer(phase)))) == 2
    assert len(seen(lambda _: None)) == 1


def test_items_stay_back_until_a_phase_opens(client):
    phase = make_phase(opens_at=timezone.now() + timedelta(days=1))
    for route in ("explorer", "explorer_item", "explorer_statistics"):
        assert phase_page(route, phase, id="q1").status_code == 404
        assert phase_page(route, phase, client_of(make_organizer(phase)), id="q1").status_code == 200
    assert "/phases/test/data/" not in client.get("/competitions/task/data/").text


def store_images(phase, names):
    Image.objects.bulk_create(
        Image(split=phase.split, name=name, alias=str(n), width=1, height=1) for n, name in enumerate(names)
    )


def test_statistics_count_only_the_images_that_were_uploaded():
    phase = make_phase(gold=figures_gold(6), public_gold=True)
    text = words_of(phase_page("explorer_statistics", phase))
    assert "Items 12 Images 0 (6 not uploaded)" in text
    assert "Category Items Share bar 6 50.0% pie 6 50.0%" in text
    store_images(phase, ["0.png", "1.png", "5.png", "of a dropped item.png"])
    text = words_of(phase_page("explorer_statistics", phase))
    assert "Items 12 Images 3 (3 not uploaded)" in text
    assert "Category Images Items Share bar 2 6 50.0% pie 1 6 50.0%" in text


@pytest.mark.parametrize("board", ["empty", "a sample", "hidden"])
def test_what_nobody_gets_right_needs_a_run_on_all_the_items(board):
    phase = make_phase(public_gold=True, **({"feedback": "blind"} if board == "hidden" else {}))
    if board == "hidden":
        send(phase, make_team(phase, "Alpha"), 6)
    elif board == "a sample":
        upload = upload_of(prediction_bytes(2, items=3))
        add_scored_reference(phase=phase, name="Human", kind="human", upload=upload, is_sample=True)
    work()
    page = phase_page("explorer", phase, show="unsolved")
    assert listed_ids(page) == []
    assert "too early to say what nobody gets right" in words_of(page)
    assert "?show=unsolved" not in phase_page("explorer", phase).text


def test_scivqa_statistics_tell_question_types_only_once_they_are_given_out():
    gold = shared_data("scivqa/test_2025-07-03_09-01.json").read_bytes()
    phase = make_phase(benchmark="scivqa", gold=gold, shown_breakdowns=["qa_pair_type"])
    store_images(phase, {record["image_file"] for record in json.loads(gold)})
    text = words_of(phase_page("explorer_statistics", phase))
    # The paper's Table 4.
    assert "Items 4,200 Images 600" in text
    assert "unanswerable" not in text
    assert "Source" not in text
    Split.objects.update(gives_optional_inputs=True)
    assert "unanswerable 600 600 14.3%" in words_of(phase_page("explorer_statistics", phase))
