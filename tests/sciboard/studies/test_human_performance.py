import csv
from statistics import fmean

import pytest
from django.test import Client
from django.urls import reverse

from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Part
from sciboard.competitions.parts import current_positions_in
from sciboard.competitions.phases import close_phase, reveal_phase
from sciboard.demo.samples import SAMPLE_BENCHMARKS, write_sample
from sciboard.jobs.models import Lane
from sciboard.studies.human_performance import publish_row, scores_by_person
from sciboard.studies.judging import judge
from sciboard.studies.running import start_study
from sciboard.submissions.corrections import propose_edits
from sciboard.submissions.models import RespondentScore
from tests.needs import shared_data
from tests.support.builders import board_rows, client_of, fresh, make_phase, make_team, send, work
from tests.support.panel import Panel
from tests.support.studies import figures_gold, held, judge_all, make_study, save

pytestmark = pytest.mark.django_db


def scored_row(study):
    publish_row(study=fresh(study), name="Human", actor=None)
    work()
    return next(row for row in board_rows(study.phase) if row["kind"] == "human")


def by_person(study, metric="accuracy"):
    return [(score.items, score.metrics[metric]) for score in scores_by_person(fresh(study).row)]


def test_overlapping_answers_are_averaged_and_each_person_keeps_their_own_score():
    phase = make_phase(gold=figures_gold(4))
    study, (first, second) = make_study(phase, "human", overlap_percent=50)
    judge_all(first, picked="A")
    judge_all(second, abstention="unknown")

    # Two items are right, two are wrong, and four are half right.
    assert scored_row(study)["metrics"]["accuracy"] == 0.5
    assert by_person(study) == [(6, 1), (6, 0)]
    assert not fresh(study).row.is_sample
    assert "-0.750" in Panel.of(phase).get("organize_study", study.pk)

    propose_edits(split=phase.split, edits={min(held(first)): Edit(answers=["B"])}, actor=None)
    work()
    rescored = RespondentScore.objects.filter(evaluation__gold__number=2).order_by("respondent")
    assert [score.metrics["accuracy"] for score in rescored] == [5 / 6, 0]


def test_a_sample_is_scored_on_its_own_items_and_is_not_tested_against_full_runs():
    phase = make_phase(gold=figures_gold(), public_gold=True)
    run = send(phase, make_team(phase, "Alpha"), 6, items=12)
    study, (first, second) = make_study(phase, "human", sample_figures=2, categories=["figure_type:pie"])
    judge_all(first, picked="A")
    save(second.assignments.first(), picked="B")
    assert scored_row(study)["metrics"]["accuracy"] == 1
    save(second.assignments.last(), picked="A")

    assert scored_row(study)["metrics"]["accuracy"] == 0.75

    client, human, keys = Client(), fresh(study).row.submission, [phase.competition.slug, phase.slug]
    assert "sample of 4 items" in client.get(phase.get_absolute_url()).text
    assert "Not tested" in client.get(reverse("run", args=[run.pk])).text
    assert "counted as wrong" not in client.get(reverse("run", args=[human.pk])).text
    assert "cannot be tested" in client.get(reverse("compare", args=keys), {"a": run.pk, "b": human.pk}).text
    assert "Human (sample)" in client.get("/").text
    assert client.get(reverse("explorer", args=keys)).text.count("Not in its sample") == 8
    mistakes = client.get(reverse("explorer", args=keys), {"run": human.pk, "show": "wrong"})
    assert mistakes.text.count('class="entry"') == 1
    assert client.get(phase.get_absolute_url(), {"slice": "figure_type:bar"}).status_code == 200


def test_a_sample_is_on_the_board_only_while_that_covers_some_of_its_items():
    phase = make_phase(gold=figures_gold(), public_percent=50)
    study, [person] = make_study(phase, "human", 1)
    private = {f"q{at}" for at in current_positions_in(Part.PRIVATE, phase)}
    person.assignments.exclude(item_id__in=private).delete()
    judge_all(person, picked="A")
    publish_row(study=study, name="Human", actor=None)
    work()

    assert board_rows(phase) == []
    panel = Panel.of(phase)
    assert "None of its items" in panel.get("organize_study", study.pk)
    assert "None of its items" in panel.get("organize_rows", "test")

    close_phase(phase=phase, actor=None)
    reveal_phase(phase=fresh(phase), actor=None)
    assert [row["metrics"] for row in board_rows(phase)] == [{"accuracy": 1}]
    assert "None of its items" not in panel.get("organize_study", study.pk)


def test_an_error_analysis_of_the_row_does_not_stop_it_being_scored_again():
    phase = make_phase(gold=figures_gold(2))
    study, [person] = make_study(phase, "human", 1)
    judge_all(person, picked="B")
    scored_row(study)
    analysis, [analyst] = make_study(phase, "errors", 1, run=fresh(study).row.submission)
    judge_all(person, picked="A")
    panel = Panel.of(phase)

    panel.post("organize_study_row", study.pk, name="Human")
    work()

    assert [(row["name"], row["metrics"]) for row in board_rows(phase)] == [("Human", {"accuracy": 1})]
    assert client_of(analyst.user).get(analyst.assignments.first().get_absolute_url()).context["answers"] == (
        "B",
    )
    judge_all(analyst, types="Other")
    page = panel.get("organize_study", analysis.pk)
    assert ("100.0%" in page, "withdrawn or replaced" in page) == (True, True)


def test_a_removed_row_stays_only_as_long_as_its_analysis():
    phase = make_phase(gold=figures_gold(2))
    study, [person] = make_study(phase, "human", 1)
    judge_all(person, picked="B")
    scored_row(study)
    row, panel = fresh(study).row, Panel.of(phase)
    analysis = start_study(
        phase=phase, kind="errors", title="Why", run=row.submission, addresses=[], links=1, actor=None
    )

    panel.post("organize_remove_row", row.pk)
    assert (board_rows(phase), phase.submissions.count()) == ([], 1)
    assert "Score the answers<" in panel.get("organize_study", study.pk)
    panel.post("organize_remove_study", analysis.pk)
    assert not phase.submissions.exists()


@pytest.mark.parametrize("name", sorted({*SAMPLE_BENCHMARKS, "mathvista-boxed"} - {"scivqa"}))
def test_the_form_of_each_benchmark_takes_right_answers_and_never_rewards_abstaining(name, tmp_path):
    gold = write_sample(name.removesuffix("-boxed"), tmp_path).gold.read_bytes()
    phase = make_phase(benchmark=name, gold=gold)
    study, (knowing, unknowing) = make_study(phase, "human", sample_figures=4, overlap_percent=100)
    for one in knowing.assignments.all():
        [answer], choices = one.item.answers, phase.benchmark.view(one.item.fields).options
        picked = [key for key, text in choices if answer in (key, text)]
        assert save(one, **{"picked": picked[0]} if choices else {"text": answer}).status_code == 302
    judge_all(unknowing, abstention="unanswerable")

    scored_row(study)

    assert [value for _, value in by_person(study, phase.ranking_metric)] == [1, 0]


def rows_of(name):
    with shared_data(f"scivqa/{name}").open(encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


@pytest.mark.model
def test_the_papers_human_answers_replayed_by_five_people_give_its_row(bert_cache, monkeypatch):
    monkeypatch.setattr("sciboard.competitions.preparing.cache_dir", lambda: bert_cache)
    phase = make_phase(benchmark="scivqa", gold=shared_data("scivqa/test_2025-07-03_09-01.json").read_bytes())
    answers, expected = rows_of("human_predictions.csv"), rows_of("human_expected_items.csv")
    study, people = make_study(phase, "human", 5)
    assert [len(held(person, "figure")) for person in people] == [120] * 5
    for person in people:
        for one in person.assignments.all():
            judge(
                assignment=one,
                person=person,
                judgment={"answer": answers[one.item_id]["answer_pred"]},
                version=0,
            )

    publish_row(study=study, name="Human", actor=None)
    work(Lane.MODEL)

    assert board_rows(phase)[0]["metrics"]["avg_f1"] == pytest.approx(0.885780, abs=1e-5)
    metrics = ("rouge1.f1", "rougeL.f1", "bertS.f1")
    means = [fmean(float(expected[item][name]) for item in held(one) for name in metrics) for one in people]
    assert by_person(study, "avg_f1") == [(840, pytest.approx(mean, abs=1e-5)) for mean in means]
    assert Panel.of(phase).get("organize_study", study.pk).count(">840<") == 5
