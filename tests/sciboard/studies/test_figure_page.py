"""A validation's screen, its trial round, and what reaches the review queue from it."""

import json
import re
from functools import partial
from types import SimpleNamespace

import pytest
from django.urls import reverse

from sciboard.competitions.gold_edits import Edit
from sciboard.studies.people import accept, invite, remove_person
from tests.support.builders import client_of, fresh, make_phase, make_user
from tests.support.pages import words_of
from tests.support.panel import Panel
from tests.support.review import Queue
from tests.support.studies import figures_gold, make_study, save
from tests.support.validation import (
    BINARY,
    COLOURS,
    PLAIN,
    FigurePage,
    forms_with,
    gold_of,
    sample_records,
    split_without_phase,
    validation_of,
)

pytestmark = pytest.mark.django_db


def started(records=None, people=1, **settings):
    split, phase = split_without_phase(records or sample_records(drafted=False))
    study, people = validation_of(split, people, **settings)
    queue = Queue(SimpleNamespace(split=split, split_id=split.pk, competition=phase.competition))
    return study, people, queue


def panel_of(queue):
    return Panel("task", queue.user)


def accept_all(queue):
    for state in queue.states():
        assert "Accepted for item" in queue.decide(state.proposal.key)


def test_any_benchmark_has_a_figure_with_its_questions_on_one_screen():
    study, [person] = make_study(make_phase(gold=figures_gold(2)), "validation", 1)
    assert "0 of 2 done" in words_of(client_of(person.user).get(reverse("study", args=[study.pk])))
    page = FigurePage(person, person.assignments.get(item_id="q0").figure)
    words = words_of(page.page)
    assert ("Question 0?" in words, "Question 1?" in words, "Question 2?" in words) == (True, True, False)
    assert (words.count("A w B x"), "Subfigures" in words, "missing question" in words) == (2, False, False)

    assert "The answer is empty" in page.send(q0_answers=" ").text
    assert "No prediction could match" in page.send(q0_text="Why?", q1_answers="Perhaps").text
    assert not study.judged.exists()
    page.save(q0_answers="A\r\nC", q1_rejected="on", figure_type="tree")

    assert sorted(study.split.proposals.values_list("item_id", "answers", "fields", "drops_item")) == [
        ("q0", ["A", "C"], {"figure_type": "tree"}, False),
        ("q1", None, {}, True),
    ]


@pytest.mark.parametrize("drafted", [False, True])
def test_the_rules_check_edits_and_nothing_typed_is_lost(drafted):
    study, [person], _ = started(sample_records(1, drafted=drafted))
    page = FigurePage(person)
    for edit, reason in [
        ({"binary_answers": "Maybe"}, "must be Yes or No"),
        ({"choice_option3": ""}, "four options, and not 3"),
        ({"choice_type": BINARY, "choice_answers": "No"}, "has no options"),
        ({"figure_compound": "on"}, "from 2 to 100 subfigures"),
        ({"figure_type": ""}, "Give the figure’s type"),
        ({"new1_text": "How many?"}, "The answer is empty"),
        ({"new0_text": "Which?", "new0_answers": "Red"}, "has a question of this type"),
    ]:
        refused = page.send(open_text="Typed with care?", **edit).text
        assert (reason in refused, "Typed with care?" in refused) == (True, True)
    assert not study.judged.exists()


@pytest.mark.parametrize(("drafted", "status"), [(False, 302), (True, 200)])
def test_an_untouched_fault_is_shown_and_holds_up_only_a_drafted_set(drafted, status):
    records = [one | {"figs_numb": "2"} for one in sample_records(1, drafted=drafted)]
    records[1]["answer"] = "It rises"
    study, [person], _ = started(records)
    page = FigurePage(person)
    assert words_of(page.page).count("This breaks a rule.") == 2
    assert page.send(binary_text="Does it rise?").status_code == 200
    assert page.send(open_answers="4").status_code == status
    assert list(study.split.proposals.values_list("item_id", flat=True)) == ["f0-open"] * (not drafted)


def test_a_stale_tab_saves_no_part_of_a_figure_until_it_is_sent_again():
    study, [person], _ = started()
    first, second = FigurePage(person), FigurePage(person)
    for _ in range(2):
        first.save(none_comment="Fine", new1_text="How many?", new1_answers="2")

    refused = second.send(open_answers="4")

    assert "another tab" in refused.text
    assert list(study.split.proposals.values_list("adds_item", flat=True)) == [True]
    [second.form] = forms_with("figure-type", refused.text)
    second.save()
    assert list(study.split.proposals.values_list("item_id", "answers")) == [("f0-open", ["4"])]


def test_the_review_queue_carries_every_kind_of_edit_into_the_gold():
    study, [person], queue = started()
    FigurePage(person).save(
        figure_compound="on",
        figure_subfigures="3",
        open_answers="3\r\nthree",
        choice_option3="Black",
        binary_rejected="on",
        new2_text="Is it red?",
        new2_answers="no.",
    )
    FigurePage(person).save()
    FigurePage(person, "f1").save(figure_rejected="on")
    assert "C: Blue | D: Black" in queue.words()

    accept_all(queue)
    queue.preview()
    queue.publish()

    gold = gold_of(study.split)
    [new] = [item for item in gold.values() if not item.id.startswith("f0")]
    assert list(gold) == ["f0-open", "f0-choice", "f0-none", new.id]
    assert (new.answers, new.fields["qa_pair_type"], new.fields["image_file"]) == (("No",), BINARY, "f0.png")
    assert {(item.fields["compound"], item.fields["figs_numb"]) for item in gold.values()} == {(True, "3")}
    assert gold["f0-open"].answers == ("3", "three")
    assert gold["f0-choice"].fields["answer_options"] == [*COLOURS[:3], {"D": "Black"}]
    assert set(queue.statuses()) == {"gold"}


@pytest.mark.parametrize("edit", [{"open_rejected": "on"}, {"new1_text": "How many?", "new1_answers": "2"}])
def test_a_drop_or_an_addition_can_be_reopened_and_withdrawn(edit):
    study, [person], queue = started()
    untouched = FigurePage(person)
    FigurePage(person).save(**edit)
    [key] = [state.proposal.key for state in queue.states()]
    queue.decide(key)
    queue.preview()
    assert queue.statuses() == ["gold"]

    assert "taken out of the pending version" in queue.decide(key, "reopen")
    assert (fresh(study.split).pending_gold, queue.statuses()) == (None, ["open"])

    queue.decide(key)
    [untouched.form] = forms_with("figure-type", untouched.send().text)
    untouched.save()
    assert "taken it back since it was accepted" in queue.words("conflict")


def test_one_decision_takes_a_rejected_figures_questions_or_none_of_them():
    _, [person], queue = started()
    FigurePage(person).save(figure_rejected="on")
    FigurePage(person, "f1").save(open_rejected="on")
    keys = [state.proposal.key for state in queue.states()]

    def accept_figure():
        alike = re.findall(r'name="alike"\s+value="(.+?)"', queue.client.get(queue.url).text)[:3]
        return partial(queue.post, queue.form(keys[0]), decision="figure", alike=alike)

    stale = accept_figure()
    queue.edit(**{queue.states()[3].proposal.item_id: Edit(answers=["9"])})
    assert "has changed since you saw it" in stale()
    assert set(queue.statuses()) == {"open"}
    assert "Accepted for 4 items" in accept_figure()()
    assert queue.statuses() == [*["accepted"] * 4, "open"]


def test_a_drop_contradicts_an_edit_of_the_same_item():
    _, (first, second), queue = started(people=2, overlap_percent=100)
    FigurePage(first).save(open_rejected="on")
    FigurePage(second).save(open_answers="4")
    drop, edit = (state.proposal.key for state in queue.states())
    queue.decide(drop)
    assert "says otherwise" in queue.decide(edit)


def test_what_is_said_of_a_figure_reaches_its_questions_outside_the_study():
    study, [person], _ = started(categories=["qa_pair_type:unanswerable"])
    FigurePage(person).save(figure_type="tree")
    assert list(study.split.proposals.values_list("fields", flat=True)) == [{"figure_type": "tree"}] * 4
    FigurePage(person).save(figure_type="line chart")
    assert not study.split.proposals.exists()


def test_a_post_of_one_item_shows_on_the_figure_and_loses_none_of_its_edits():
    study, [person], _ = started()
    one = person.assignments.get(item_id="f0-binary")
    old_form = {"answers": "Mostly", "field-question": "Is it?", "field-figure_type": "line chart"}
    assert save(one, **old_form).status_code == 302
    FigurePage(person).save(figure_compound="on", figure_subfigures="2")
    saved = {"question": "Is it?", "compound": True, "figs_numb": "2"}
    assert fresh(one).judgment == {"answers": ["Mostly"], "fields": saved, "comment": ""}

    assert save(one, **old_form).url == reverse("study_figure", args=[study.pk, one.pk])
    assert fresh(one).judgment["fields"] == saved


def test_everybody_has_the_same_trial_first_and_it_changes_nothing():
    study, (first, second), queue = started(sample_records(4, drafted=False), people=2, trial_figures=1)
    [late] = invite(study=study, addresses=[], links=1, actor=None)
    accept(person=late, user=make_user())
    trial = study.assignments.filter(is_trial=True)
    [figure] = set(trial.values_list("figure", flat=True))
    assert (trial.count(), study.main_round.count()) == (12, 16)
    page = FigurePage(first, figure, is_trial=True)
    main = reverse("study_figure", args=[study.pk, first.assignments.filter(is_trial=False)[0].pk])
    assert page.client.get(main).url == page.url

    assert page.save(open_answers="4", binary_rejected="on", new1_text="Sum?", new1_answers="9").url == main
    FigurePage(second, figure, is_trial=True).save(open_answers="5")
    remove_person(person=fresh(late), actor=None)

    assert (study.split.proposals.count(), study.judged.count(), trial.count()) == (0, 0, 8)
    words = words_of(queue.client.get(panel_of(queue).url("organize_study_trial", study.pk)))
    assert f"{first.user} 1 of 1 1 1 50% 75%" in words
    assert f"{second.user} 1 of 1 1 0 25% 75%" in words


def test_the_share_changed_goes_by_the_type_that_a_question_had():
    study, [person], queue = started()
    FigurePage(person).save(open_type=PLAIN, figure_type="tree", new0_text="Which?", new0_answers="Red")
    FigurePage(person, "f1").save(binary_rejected="on", binary_comment="Vague")
    panel = panel_of(queue)

    words = words_of(panel.client.get(study.get_absolute_url()))

    for row in ("Open, visual 50% 2 1 0 1", "Yes or no, visual 50% 2 0 1 0", "Unanswerable 0% 2 0 0 0"):
        assert row in words
    assert ("All 25% 8 1 1 1" in words, "Figure type 8 4 50%" in words) == (True, True)
    records = {one["item_id"]: one for one in json.loads(panel.get("organize_study_json", study.pk))}
    assert (records["f1-binary"]["rejected"], records["f0-open"]["added"][0]["answers"]) == (
        "question",
        ["Red"],
    )


def test_a_validation_starts_on_a_split_without_a_phase():
    split, phase = split_without_phase(sample_records())
    panel = Panel.of(phase)
    assert panel.url("organize_new_validation", split.pk) in panel.get("organize_studies")
    form = {"title": "Check", "links": 1, "seed": 1, "overlap_percent": 0, "overlap_people": 2}

    page = panel.post("organize_new_validation", split.pk, **form, trial_figures=1)

    assert ("Gold validation on drafts" in page, "0 of 8" in page) == (True, True)
    assert "must stay" in panel.post("organize_remove_split", split.pk)
