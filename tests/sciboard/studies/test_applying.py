"""A drafted set's edits, applied in bulk."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sciboard.competitions.creation import add_phase, add_split
from sciboard.competitions.gold_edits import Edit
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.studies.running import set_closed
from sciboard.submissions import corrections
from tests.support.builders import fresh
from tests.support.pages import words_of
from tests.support.panel import Panel
from tests.support.validation import (
    CHOICE,
    PLAIN,
    FigurePage,
    forms_with,
    gold_of,
    sample_records,
    split_without_phase,
    validation_of,
)

pytestmark = pytest.mark.django_db


class Drafts:
    def __init__(self, records=None, people=1, **settings):
        self.split, phase = split_without_phase(records or sample_records())
        self.study, self.people = validation_of(self.split, people, **settings)
        self.panel, self.person = Panel.of(phase), self.people[0]

    def page(self, tab="ready"):
        return self.panel.client.get(self.panel.url("organize_study_edits", self.study.pk), {"show": tab})

    def preview(self):
        [form] = forms_with("as_of", self.page().text)
        return form

    def apply(self, form=None):
        self.panel.post("organize_study_apply", self.study.pk, **(form or self.preview()))
        job = Job.objects.filter(kind="apply_validation").latest("pk")
        return job.error or job.result["message"]

    def choices(self, tab):
        return forms_with("chosen", self.page(tab).text)

    def choose(self, form):
        return self.panel.post("organize_study_choose", self.study.pk, **form)

    def correct(self, item_id, **edit):
        pending = corrections.propose_edits(split=self.split, edits={item_id: Edit(**edit)}, actor=None)
        corrections.publish(version=pending, actor=None)

    def answer(self, item_id="f0-open"):
        return gold_of(self.split)[item_id].answers


def test_finished_figures_make_one_version_with_each_items_status():
    records = sample_records(3)
    records[1] |= {"status": "unwritten", "question": "", "answer": ""}
    drafts = Drafts(records)
    page = FigurePage(drafts.person)
    assert "Write this question, or reject it" in page.send().text
    page.save(
        figure_type="bar chart",
        open_answers="3\r\nthree",
        binary_text="Is it red?",
        binary_answers="yes",
        none_rejected="on",
        new1_text="How many?",
        new1_answers="2",
    )
    FigurePage(drafts.person, "f1").save(figure_rejected="on")
    assert "1 confirmed, 1 edited, 2 written and 5 rejected" in words_of(drafts.page())

    assert drafts.apply() == "2 figures are in gold version 2."

    gold = gold_of(drafts.split)
    first = [item for item in gold.values() if item.fields["figure_id"] == "f0"]
    assert [(item.answers, item.fields["status"], item.fields.get("drafted_by")) for item in first] == [
        (("3", "three"), "edited", "sample-model"),
        (("Yes",), "written by a person", None),
        (("B",), "confirmed", "sample-model"),
        (("2",), "written by a person", None),
    ]
    assert {(item.fields["figure_type"], item.fields["caption"]) for item in first} == {
        ("bar chart", "Sample 0")
    }
    assert first[3].fields["qa_pair_type"] == PLAIN
    assert [item.fields["status"] for item in gold.values() if item not in first] == ["model-drafted"] * 4
    assert not drafts.split.proposals.exists()
    assert "Ready to apply (0) People disagree (0) Changed elsewhere (0) Applied (2)" in words_of(
        drafts.page()
    )


def test_applying_again_takes_new_figures_and_changes_of_mind():
    drafts = Drafts()
    FigurePage(drafts.person).save(open_rejected="on", new1_text="How many?", new1_answers="2")
    drafts.apply()
    FigurePage(drafts.person).save(open_rejected="", open_answers="4", new1_text="", new1_answers="")
    FigurePage(drafts.person, "f1").save()

    assert drafts.apply() == "2 figures are in gold version 3."

    assert set(gold_of(drafts.split)) == {record["instance_id"] for record in sample_records()}
    assert drafts.answer() == ("4",)


def test_a_preview_outlasts_newly_finished_figures_but_no_change_to_what_it_showed():
    drafts = Drafts()
    FigurePage(drafts.person).save(open_answers="4")
    stale = drafts.preview()
    FigurePage(drafts.person).save(open_answers="5")
    assert "have changed since you saw them" in drafts.apply(stale)
    stale = drafts.preview()
    drafts.correct("f0-open", fields={"caption": "A better caption"})
    assert "have changed since you saw them" in drafts.apply(stale)

    preview = drafts.preview()
    FigurePage(drafts.person, "f1").save(open_answers="6")

    assert drafts.apply(preview) == "1 figure is in gold version 3."
    assert (drafts.answer(), drafts.answer("f1-open")) == (("5",), ("3",))
    assert gold_of(drafts.split)["f0-open"].fields["caption"] == "A better caption"
    assert "have changed since you saw them" in drafts.apply(preview)


def test_where_people_disagree_the_figure_waits_for_the_organizers_choice():
    drafts = Drafts(sample_records(3), people=2, overlap_percent=100)
    for person, answer in zip(drafts.people, "45", strict=True):
        FigurePage(person).save(open_answers=answer)
        FigurePage(person, "f1").save(open_comment=answer, new1_text="How many?", new1_answers="2")
    FigurePage(drafts.person, "f2").save(open_answers="7")
    assert drafts.apply() == "1 figure is in gold version 2."
    assert drafts.answer() == ("3",)

    stale = drafts.choices("disputed")
    for person, answer in zip(drafts.people, "89", strict=True):
        FigurePage(person).save(open_answers=answer)
    assert "have changed since you saw them" in drafts.choose(stale[0])
    drafts.choose(drafts.choices("disputed")[1])
    set_closed(study=drafts.study, is_closed=True, actor=None)
    drafts.apply()

    assert (drafts.answer(), drafts.answer("f2-open")) == (("9",), ("7",))


def test_an_organizers_own_edit_is_overwritten_only_by_their_choice():
    drafts = Drafts()
    for figure in ("f0", "f1"):
        FigurePage(drafts.person, figure).save(open_answers="4")
    drafts.correct("f0-open", answers=["10"])
    drafts.apply()
    drafts.correct("f1-open", answers=["11"])
    assert "Ready to apply (0) People disagree (0) Changed elsewhere (1) Applied (1)" in words_of(
        drafts.page()
    )

    drafts.choose(*drafts.choices("overtaken"))
    drafts.apply()

    assert (drafts.answer(), drafts.answer("f1-open")) == (("4",), ("11",))


def test_edits_join_a_pending_correction_and_are_ready_again_once_it_is_discarded():
    drafts = Drafts()
    FigurePage(drafts.person).save(open_answers="4")
    corrections.propose_edits(split=drafts.split, edits={"f1-open": Edit(answers=["9"])}, actor=None)
    assert "in the pending version 2" in drafts.apply()
    assert drafts.answer() == ("3",)

    corrections.discard(version=fresh(drafts.split).pending_gold, actor=None)

    assert drafts.apply() == "1 figure is in gold version 2."


def test_a_study_of_one_type_keeps_its_figures_whole():
    drafts = Drafts(categories=["qa_pair_type:unanswerable"])
    FigurePage(drafts.person).save(figure_type="tree")
    FigurePage(drafts.person, "f1").save(figure_rejected="on")
    drafts.apply()
    assert [
        (item.fields["figure_type"], item.fields["status"]) for item in gold_of(drafts.split).values()
    ] == [
        *[("tree", "model-drafted")] * 3,
        ("tree", "confirmed"),
    ]
    FigurePage(drafts.person, "f1").save(figure_rejected="")
    drafts.apply()
    assert len(gold_of(drafts.split)) == 8


def test_the_preview_makes_no_more_queries_for_more_figures():
    drafts, counts = Drafts(sample_records(4)), []
    for figures in (["f0"], ["f1", "f2", "f3"]):
        for figure in figures:
            FigurePage(drafts.person, figure).save(open_answers="4")
        with CaptureQueriesContext(connection) as queries:
            drafts.page()
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_split_with_unwritten_questions_gets_no_phase():
    records = sample_records()
    records[0] |= {"status": "unwritten", "question": "", "answer": ""}
    split, _ = split_without_phase(records)
    with pytest.raises(Declined, match="nobody has written: 1"):
        add_phase(split=split, slug="drafts", actor=None)


def test_applying_after_splitting_says_that_the_parts_stay_as_they_are():
    drafts = Drafts()
    add_split(track=drafts.split.track, name="early", gold=None, actor=None, split_from=drafts.split)
    FigurePage(drafts.person).save()
    assert "They do not reach its parts, early," in words_of(drafts.page())
    drafts.apply()
    [warning] = Job.objects.get(kind="apply_validation").result["warnings"]
    assert "do not reach early" in warning


def test_an_open_question_that_is_given_options_gets_its_answers_letter():
    drafts = Drafts()
    options = {f"open_option{at}": text for at, text in enumerate("1234")}
    FigurePage(drafts.person).save(open_type=CHOICE, **options)
    drafts.apply()
    assert drafts.answer() == ("C",)
