"""In whatever order people act, what the queue shows is what gets published."""

import random
from contextlib import suppress

import pytest

from sciboard.competitions.gold_edits import Edit
from sciboard.errors import Declined
from sciboard.review import decisions
from sciboard.review.proposals import retract
from sciboard.submissions import corrections
from tests.support.builders import fresh, gold_bytes, make_phase
from tests.support.panel import Panel
from tests.support.review import MATHVISTA_GOLD, Queue
from tests.support.studies import make_study, save

pytestmark = pytest.mark.django_db
STALE = "has changed since you saw it"


@pytest.fixture
def phase():
    return make_phase()


@pytest.fixture
def queue(phase):
    return Queue(phase)


def accepted(queue, item_id, source="flag", **said):
    key = queue.flag(item_id, source, **said)
    assert "Accepted for" in queue.decide(key)
    return key


def test_what_is_reopened_after_the_preview_leaves_the_correction(queue):
    key = accepted(queue, "q0", answers=["B"], fields={"question": "Worse?"})
    accepted(queue, "q0", "also", added_answer="C")
    queue.preview()
    queue.edit(q0=Edit(fields={"domain": "edited"}))
    previewed = fresh(queue.split).pending_gold

    assert "taken out of the pending version" in queue.decide(key, "reopen")
    queue.decide(key, "dismiss")

    with pytest.raises(Declined, match=STALE):
        corrections.publish(version=previewed, actor=None)
    queue.publish()
    item = queue.gold("q0")
    assert (item.answers, item.fields["question"], item.fields["domain"]) == (
        ("A", "C"),
        "Question 0?",
        "edited",
    )
    assert queue.statuses() == ["dismissed", "gold"]


def test_an_answer_stays_pending_until_the_last_proposal_for_it_is_reopened(queue):
    first = accepted(queue, "q0", answers=["B"])
    queue.preview()
    second = accepted(queue, "q0", "same", answers=["B"])
    queue.decide(first, "reopen")
    assert queue.draft("q0").answers == ("B",)
    queue.decide(second, "reopen")
    assert fresh(queue.split).pending_gold is None


@pytest.mark.parametrize("is_published", [False, True])
def test_a_proposal_on_a_dropped_item_holds_up_nothing_and_restores_nothing(queue, is_published):
    key = accepted(queue, "q0", answers=["B"])
    accepted(queue, "q1", "other", answers=["C"])
    queue.edit(q0=Edit(drop=True))
    if is_published:
        queue.publish()

    assert "1 proposal is in conflict" in queue.preview()

    assert (queue.draft("q0"), queue.draft("q1").answers) == (None, ("C",))
    assert "The item has been dropped" in queue.words("conflict")
    assert "has been dropped. Bring" in queue.decide(key, "replace", answers="B")
    queue.decide(key, "dismiss")
    assert queue.statuses() == ["dismissed", "gold"]


@pytest.mark.parametrize("way", ["discard", "take back", "upload"])
def test_a_proposal_that_leaves_the_pending_version_waits_again(phase, queue, way):
    accepted(queue, "q0", answers=["B"])
    queue.preview()
    if way == "discard":
        queue.discard()
    elif way == "take back":
        queue.edit(q0=Edit(restore=True))
    else:
        page = Panel.of(phase).post("organize_gold_upload", phase.split_id, file=gold_bytes(11))
        assert "1 accepted proposal is not in this version" in page
    assert "Accepted (1) In a gold version (0)" in queue.words()
    queue.preview()
    assert queue.draft("q0").answers == ("B",)


@pytest.mark.parametrize("way", ["go back", "edit"])
def test_a_published_proposal_that_was_undone_does_not_come_back_by_itself(queue, way):
    first, key = queue.split.gold, accepted(queue, "q0", answers=["B"])
    queue.preview()
    stale = queue.form(key, "gold")
    queue.publish()
    assert STALE in queue.post(stale, decision="reopen")
    assert "The boards use this correction" in queue.decide(key, "reopen")
    if way == "go back":
        corrections.propose_return(version=first, actor=None)
    else:
        queue.edit(q0=Edit(answers=["A"]))
    queue.publish()

    assert "It was in version 2" in queue.words("gold")
    assert "No accepted proposal is waiting" in queue.preview()
    queue.decide(key, "reopen")
    queue.decide(key)
    queue.preview()
    assert queue.draft("q0").answers == ("B",)


def test_of_two_answers_for_one_item_the_organizer_has_to_choose(queue):
    earlier, later = queue.flag("q0", "earlier", answers=["B"]), queue.flag("q0", "later", answers=["C"])
    loaded_before = queue.form(earlier)
    queue.decide(later)

    page = queue.post(loaded_before)

    assert "Another accepted proposal says otherwise" in page
    assert "Gold A With what is accepted C" in page
    assert queue.statuses() == ["open", "accepted"]
    queue.decide(later, "reopen")
    queue.decide(earlier)
    queue.preview()
    queue.publish()
    assert queue.gold("q0").answers == ("B",)


def test_a_proposal_does_not_overwrite_an_edit_made_since_it_was_accepted(queue):
    key = accepted(queue, "q0", answers=["B"])
    queue.edit(q0=Edit(answers=["C"]))
    assert "has been changed since this was accepted" in queue.words("conflict")
    queue.preview()
    assert queue.draft("q0").answers == ("C",)
    queue.decide(key)
    queue.preview()
    assert queue.draft("q0").answers == ("B",)
    queue.decide(key, "reopen")
    assert queue.draft("q0").answers == ("C",)


def test_an_accepted_answer_whose_option_is_edited_away_is_a_conflict():
    queue = Queue(make_phase(benchmark="mathvista", gold=MATHVISTA_GOLD))
    accepted(queue, "choice", answers=["green"])
    queue.edit(choice=Edit(fields={"choices": ["red", "blue"]}))
    assert "No prediction could match “green”" in queue.words("conflict")


def test_a_dismissed_answer_that_an_edit_brings_in_is_a_conflict(queue):
    queue.decide(queue.flag("q0", "flag", answers=["B"]), "dismiss")
    queue.edit(q0=Edit(answers=["B"]))
    assert "dismissed, but the pending version has it" in queue.words("conflict")


def test_a_stale_page_overwrites_neither_a_decision_nor_an_edit(phase, queue):
    key, other = queue.flag("q0", "flag", answers=["B"]), Queue(phase)
    stale = other.form(key)
    queue.decide(key, answers="C")
    for button in ("replace", "dismiss", "reopen"):
        assert STALE in other.post(stale, decision=button)
    assert queue.states()[0].change.answers == ["C"]
    stale = other.form(queue.flag("q1", "other", answers=["B"]))
    queue.edit(q1=Edit(fields={"question": "Something else?"}))
    assert STALE in other.post(stale)


def test_a_proposal_that_is_reopened_while_its_preview_is_being_stored_stays_out(phase, queue, monkeypatch):
    key, store = accepted(queue, "q0", answers=["B"]), corrections.stored_gold

    def overtaken(*arguments, **keywords):
        Queue(phase).decide(key, "reopen")
        return store(*arguments, **keywords)

    monkeypatch.setattr(corrections, "stored_gold", overtaken)
    assert STALE in queue.preview()
    assert (fresh(queue.split).pending_gold, queue.statuses()) == (None, ["open"])


def test_a_proposal_that_is_published_while_it_is_being_reopened_stays_accepted(queue, monkeypatch):
    key, store = accepted(queue, "q0", answers=["B"]), corrections.stored_gold
    accepted(queue, "q1", "other", answers=["B"])
    queue.preview()
    monkeypatch.setattr(
        corrections, "stored_gold", lambda *given, **named: queue.publish() or store(*given, **named)
    )
    assert STALE in queue.decide(key, "reopen")
    assert (fresh(queue.split).pending_gold, queue.statuses()) == (None, ["gold", "gold"])


class Validator:
    def __init__(self, phase):
        _, [person] = make_study(phase, "validation", 1)
        self.assignment, self.split = person.assignments.first(), phase.split
        self.item = self.assignment.item

    def saves(self, answers="A", question=None):
        """Returns the key of the latest proposal."""
        form = {"answers": answers, "field-question": question or self.item.fields["question"]}
        assert save(self.assignment, **form).status_code == 302
        return self.split.proposals.last().key


def test_a_validator_who_saves_again_changes_nothing_of_a_reworded_decision(phase, queue):
    validator = Validator(phase)
    queue.decide(validator.saves("B"), answers="C")
    validator.saves("B")
    assert queue.statuses() == ["accepted"]
    assert "In place of the gold: C (proposed: B)" in queue.words("accepted")


@pytest.mark.parametrize("is_previewed", [False, True])
@pytest.mark.parametrize(("button", "answers"), [("replace", ("C",)), ("dismiss", ("A",))])
def test_an_accepted_proposal_that_is_taken_back_needs_a_new_decision(
    phase, queue, is_previewed, button, answers
):
    validator = Validator(phase)
    queue.decide(key := validator.saves("B"), answers="C")
    if is_previewed:
        queue.preview()
    validator.saves("A")

    assert "taken it back since it was accepted" in queue.words("conflict")
    assert "No accepted proposal is waiting" in queue.preview()
    assert ("in conflict" in Panel.of(phase).get("organize_gold", phase.split_id)) == is_previewed
    queue.decide(key, button)
    queue.preview()
    assert queue.draft(validator.item.id).answers == answers
    assert "conflict" not in queue.statuses()


def test_a_question_that_was_reworded_after_the_queue_was_loaded_is_not_accepted(phase, queue):
    validator = Validator(phase)
    form = queue.form(validator.saves(question="Seen?"))
    validator.saves(question="Unseen?")
    page = queue.post(form)
    assert STALE in page
    assert "New question Unseen?" in page
    assert queue.statuses() == ["open"]


def test_a_validator_is_told_of_an_answer_that_nothing_matches_and_keeps_the_form(phase):
    validator = Validator(phase)
    page = save(validator.assignment, **{"answers": "maybe", "field-question": "Typed?"}).text
    assert all(words in page for words in ("not one letter from A to D", "Typed?"))
    assert fresh(validator.assignment).judged_at is None


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_in_any_order_the_draft_has_the_answers_that_the_queue_says_it_has(seed):
    chance, queue = random.Random(seed), Queue(make_phase(benchmark="custom", gold=b"id,answer\na,0\nb,0\n"))
    ever_published = set()

    def act(name, step):
        state = chance.choice(queue.states())
        named = {"proposal": state.proposal, "seen": state.fingerprint, "actor": queue.user}
        if name == "accept":
            decisions.accept(answers=state.change.answers, keep_gold=state.change.keeps_gold, **named)
        elif name in {"dismiss", "reopen"}:
            getattr(decisions, name)(**named)
        elif name == "preview":
            decisions.send_accepted(split=queue.split, actor=queue.user)
        elif name == "withdraw":
            queue.flag(chance.choice("ab"), f"new {step}", answers=[f"text {step}"])
            retract(split=queue.split, source_key=state.proposal.source_key)
        elif name == "take back":
            queue.edit(**{state.proposal.item_id: Edit(restore=True)})
        elif fresh(queue.split).pending_gold:
            getattr(queue, name)()

    for n in range(6):
        queue.flag(
            "ab"[n % 2], str(n), **({"answers": [f"own {n}"]} if n < 4 else {"added_answer": f"own {n}"})
        )
    names = [*["accept", "preview"] * 3, "dismiss", "reopen", "withdraw", "take back", "publish", "discard"]
    for step in range(60):
        with suppress(Declined):
            act(chance.choice(names), step)
        gold, draft = ({*read("a").answers, *read("b").answers} for read in (queue.gold, queue.draft))
        ever_published |= gold
        said = {"pending": set(), "published": set()}
        for state in queue.states():
            said["pending"].update(state.change.answers if state.is_pending else ())
            said["published"].update(state.change.answers if state.is_published else ())
        assert (said["pending"], said["published"]) == (draft - gold, gold - {"0"}), step
    assert len(ever_published) > 1
