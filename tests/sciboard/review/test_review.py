import pytest

from sciboard.competitions.gold import current_gold, draft_gold
from sciboard.review.proposals import propose, retract
from sciboard.review.suggestions import suggestions
from sciboard.submissions import corrections
from sciboard.submissions.references import add_scored_reference
from tests.support.builders import (
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)

pytestmark = pytest.mark.django_db


class Queue:
    def __init__(self, phase):
        self.split, self.client = phase.split, client_of(make_organizer(phase))
        self.url = f"/organize/task/review/splits/{phase.split_id}/"

    def flag(self, item_id, key, **said):
        propose(split=self.split, item_id=item_id, by=None, origin="A study", source_key=key, **said)

    def decide(self, key, decision, answers=""):
        form = {"key": key, "decision": decision, "answers": answers}
        return self.client.post(f"{self.url}decide/", form, follow=True).text

    def send(self):
        return self.client.post(f"{self.url}send/", follow=True)

    def statuses(self):
        return list(self.split.proposals.values_list("status", flat=True))


def test_what_is_accepted_becomes_one_correction_and_the_rest_stays_out():
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 7)
    work()
    queue = Queue(phase)
    queue.flag("q9", "wrong", answers=["C"])
    queue.flag("q9", "reworded", fields={"question": "Better?"})
    queue.flag("q8", "also", added_answer="B")
    queue.flag("q0", "mistaken", answers=["D"])
    queue.decide("wrong", "replace", "B")
    queue.decide("reworded", "replace")
    queue.decide("also", "add", "B")
    queue.decide("mistaken", "dismiss")
    assert fresh(phase.split).pending_gold is None

    assert queue.send().request["PATH_INFO"].endswith("/gold/")
    items = draft_gold(fresh(phase.split)).items
    assert [item.answers for item in (items[0], items[8], items[9])] == [("A",), ("A", "B"), ("B",)]
    assert items[9].fields["question"] == "Better?"
    assert queue.statuses() == ["sent", "sent", "sent", "dismissed"]
    work()
    assert board_rows(phase)[0]["metrics"]["accuracy"] == 0.7
    corrections.publish(version=fresh(phase.split).pending_gold, actor=None)
    assert board_rows(phase)[0]["metrics"]["accuracy"] == 0.9


@pytest.mark.parametrize(("answer", "reason"), [("", "Type the right answer"), ("maybe", "one letter")])
def test_an_answer_that_cannot_be_gold_is_refused_at_once(answer, reason):
    queue = Queue(make_phase())
    queue.flag("q0", "flag", comment="Looks wrong")
    assert reason in queue.decide("flag", "replace", answer)
    assert queue.statuses() == ["open"]


def test_a_changed_judgment_replaces_its_proposal_and_a_repeated_one_reopens_nothing():
    queue = Queue(make_phase())
    queue.flag("q0", "flag", answers=["B"])
    queue.decide("flag", "dismiss")
    queue.flag("q0", "flag", answers=["B"])
    assert queue.statuses() == ["dismissed"]
    queue.flag("q0", "flag", answers=["C"])
    assert queue.statuses() == ["open"]
    retract(split=queue.split, source_key="flag")
    assert queue.statuses() == []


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
    queue.decide(suggestion.source_key, "dismiss")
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
