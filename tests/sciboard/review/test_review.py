import pytest

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.gold import current_gold, draft_gold
from sciboard.competitions.splits import remove_split
from sciboard.errors import Declined
from sciboard.review.models import Decision
from sciboard.review.proposals import retract
from sciboard.review.suggestions import suggestions
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_scored_reference
from tests.support.builders import (
    board_rows,
    client_of,
    fresh,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)
from tests.support.free_text import WORDY, answers, enter, free_text_phase
from tests.support.review import MATHVISTA_GOLD, Queue

pytestmark = pytest.mark.django_db


def test_what_is_accepted_becomes_one_correction_and_the_rest_stays_out():
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 7)
    work()
    queue = Queue(phase)
    queue.decide(queue.flag("q9", "wrong", answers=["C"]), answers="B")
    queue.decide(queue.flag("q9", "reworded", fields={"question": "Better?"}))
    queue.decide(queue.flag("q8", "also", added_answer="B"))
    queue.decide(queue.flag("q0", "mistaken", answers=["D"]), "dismiss")
    assert fresh(phase.split).pending_gold is None

    assert "Items: 2 changed" in queue.preview()
    items = draft_gold(fresh(phase.split)).items
    assert [item.answers for item in (items[0], items[8], items[9])] == [("A",), ("A", "B"), ("B",)]
    assert items[9].fields["question"] == "Better?"
    assert queue.statuses() == ["gold", "gold", "gold", "dismissed"]
    assert queue.words("gold").count("It is in the pending version 2") == 3
    work()
    assert board_rows(phase)[0]["metrics"]["accuracy"] == 0.7
    queue.publish()
    assert board_rows(phase)[0]["metrics"]["accuracy"] == 0.9
    assert queue.words("gold").count("It is in version 2, which the boards use") == 3


@pytest.mark.parametrize(("answer", "reason"), [("", "Type the right answer"), ("maybe", "one letter")])
def test_an_answer_that_cannot_be_gold_is_refused_at_once_and_stays_in_the_form(answer, reason):
    queue = Queue(make_phase())
    page = queue.decide(queue.flag("q0", "flag", answers=["B"]), answers=answer)
    assert reason in page
    assert " ".join(f"Right answer {answer} Correct the gold".split()) in page
    assert queue.statuses() == ["open"]


def test_a_changed_judgment_is_a_new_proposal_and_a_repeated_one_reopens_nothing():
    queue = Queue(make_phase())
    queue.decide(queue.flag("q0", "flag", answers=["B"]), "dismiss")
    queue.flag("q0", "flag", answers=["B"])
    assert queue.statuses() == ["dismissed"]
    queue.flag("q0", "flag", answers=["C"])
    queue.flag("q0", "flag", answers=["D"])
    assert [(one.status, one.proposal.answers) for one in queue.states()] == [
        ("dismissed", ["B"]),
        ("open", ["D"]),
    ]
    retract(split=queue.split, source_key="flag")
    assert queue.statuses() == ["dismissed"]


def test_the_highlighted_button_takes_a_correction_with_a_further_answer():
    queue = Queue(make_phase())
    assert "Accepted for item q0" in queue.decide(queue.flag("q0", "flag", answers=["B"], added_answer="C"))
    queue.preview()
    assert queue.draft("q0").answers == ("B", "C")


@pytest.mark.parametrize(("item_id", "typed", "spelled"), [("choice", "B", "green"), ("count", "3.0", "3")])
def test_an_answer_that_nothing_matches_is_neither_proposed_nor_accepted(item_id, typed, spelled):
    queue = Queue(make_phase(benchmark="mathvista", gold=MATHVISTA_GOLD))
    for said in ({"answers": [typed]}, {"added_answer": typed}):
        with pytest.raises(Declined, match=f"would read it as “{spelled}”"):
            queue.flag(item_id, "flag", **said)
    key = queue.flag(item_id, "flag", comment="Looks wrong")
    for button in ("replace", "add"):
        assert f"No prediction could match “{typed}”" in queue.decide(key, button, answers=typed)
    assert queue.statuses() == ["open"]


def test_a_suggestion_is_spelled_as_gold_so_that_those_who_agreed_become_right():
    phase = make_phase(benchmark="mathvista", gold=MATHVISTA_GOLD)
    human, run = (
        upload_of(f"pid,extraction\nchoice,{choice}\ncount,{count}\nflawed,0.5\n".encode())
        for choice, count in [("B", "3.0"), ("green", "3")]
    )
    add_scored_reference(phase=phase, name="People", kind="human", upload=human)
    submit(phase=phase, team=make_team(phase, "Alpha"), upload=run)
    work()
    queue, suggested = Queue(phase), suggestions(fresh(phase.split))
    assert [one.answers for one in suggested] == [["green"], ["3"], ["0.5"]]
    for suggestion in suggested:
        queue.decide(suggestion.key)
    queue.preview()
    queue.publish()
    assert [row["metrics"]["accuracy"] for row in board_rows(phase)] == [1, 1]


def test_wordy_answers_agree_and_the_suggestion_is_short(monkeypatch):
    phase = free_text_phase(monkeypatch)
    add_scored_reference(phase=phase, name="People", kind="human", upload=answers(39, WORDY))
    enter(phase, "Alpha", answers(39, "Answer: **{}**, going by the axis."))
    enter(phase, "Beta", answers(38, "It is approximately {}."))
    enter(phase, "Gamma", answers(39, WORDY, wrong="98"))
    [suggestion] = suggestions(fresh(phase.split))
    assert (suggestion.item_id, suggestion.answers) == ("q39", ["99"])
    assert "2 of the top 3 runs" in suggestion.origin


def test_an_answer_that_nothing_matches_is_not_suggested():
    phase = make_phase()
    add_scored_reference(phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(9)))
    send(phase, make_team(phase, "Alpha"), 9)
    work()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(phase.benchmark), "as_gold", lambda *_: "Z")
        assert suggestions(fresh(phase.split)) == []


def test_decisions_outlive_their_organizer_and_go_with_their_split():
    phase = make_phase()
    queue, other = Queue(phase), Queue(phase)
    queue.decide(queue.flag("q0", "flag", answers=["B"]))
    assert f"Accepted by {queue.user}." in other.words("accepted")
    delete_account(user=queue.user)
    assert "Accepted. It is in no gold version yet" in other.words("accepted")
    phase.delete()
    remove_split(split=fresh(queue.split), actor=None)
    assert not Decision.objects.exists()


def test_an_item_is_suggested_where_the_human_and_most_top_runs_give_the_same_wrong_answer():
    phase = make_phase()
    add_scored_reference(phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(7)))
    # The human says B on q7 to q9. On q7 one run does too, on q8 also one (another says C), and on q9 two.
    for name, right, wrong in [("Alpha", 9, "b"), ("Beta", 7, "(B)"), ("Gamma", 8, "C")]:
        send(phase, make_team(phase, name), right, wrong=wrong)
    work()
    [suggestion] = suggestions(fresh(phase.split))
    assert (suggestion.item_id, suggestion.answers) == ("q9", ["B"])

    queue = Queue(phase)
    assert "2 of the top 3 runs" in queue.client.get("/organize/task/review/").text
    stale = queue.form(suggestion.key)
    queue.decide(suggestion.key, "dismiss")
    assert "has changed since you saw it" in queue.post(stale)
    assert suggestions(fresh(phase.split)) == []


@pytest.mark.parametrize("public_gold", [True, False])
def test_a_team_reports_an_answer_only_where_gold_is_public(public_gold):
    phase = make_phase(public_gold=public_gold)
    member = client_of(member_of(make_team(phase, "Alpha")))
    url = f"{phase.get_absolute_url()}data/report/?id=q3"
    assert (url in member.get(f"{phase.get_absolute_url()}data/item/?id=q3").text) == public_gold
    answer = member.post(url, {"comment": "<b>It is C</b>", "answer": "C"})
    assert answer.status_code == (302 if public_gold else 404)
    assert ("&lt;b&gt;It is C" in Queue(phase).client.get("/organize/task/review/").text) == public_gold
    assert current_gold(fresh(phase.split)).items[3].answers == ("A",)
