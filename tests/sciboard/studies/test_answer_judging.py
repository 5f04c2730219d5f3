"""The study in which people say whether answers are right. The gold is always A."""

import csv
import io
import json
import re

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.rules import has_seen_hidden_gold
from sciboard.errors import Declined, NotAllowed
from sciboard.studies import answer_gathering
from sciboard.studies.answer_orders import Standing, most_decisive_first
from sciboard.studies.answer_report import answer_report
from sciboard.studies.assignment import reassign
from sciboard.studies.jobs import last_gathering
from sciboard.studies.people import invite
from sciboard.studies.running import set_closed
from sciboard.submissions.intake import submit
from sciboard.verdicts.pool import add_verdicts, pool_of
from scoring.verdicts import Case, Verdict
from tests.support.builders import client_of, fresh, make_phase, make_team, member_of, upload_of, work
from tests.support.pages import words_of
from tests.support.panel import Panel
from tests.support.review import Queue
from tests.support.studies import answer_study, held, make_study, send_answers

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase():
    phase = make_phase()
    send_answers(phase, "Alpha", "AAAAAABBBB")
    send_answers(phase, "Bravo", "AAAACCCBBB")
    return fresh(phase)


def case(phase, number, text):
    return Case.of(phase.benchmark, current_gold(fresh(phase).split).items[number], text)


def opened(assignment):
    """Opens its page, and returns what presses one of its buttons."""
    client, url = client_of(assignment.person.user), assignment.get_absolute_url()
    hidden = dict(re.findall(r'name="(version|gold_key)" value="(\w+)"', client.get(url).text))
    return lambda verdict: client.post(url, hidden | {"verdict": verdict})


def judge_each(assignments, right="AC"):
    for one in assignments:
        assert opened(one)("right" if one.answer.text in right else "wrong").status_code == 302


def answers_of(study):
    return list(study.answers.values_list("item_id", "text"))


def pooled(phase):
    return [(one.case, one.is_correct) for one in pool_of(phase.split).verdicts]


def figures(study):
    return {str(one.run.team): one[1:] for one in answer_report(fresh(study)).runs}


def test_an_organizer_starts_it_and_a_job_gathers_each_distinct_answer(phase):
    panel = Panel.of(phase)
    form = {"title": "T", "order": "random", "sample_items": 200, "seed": 1, "links": 1}
    url = panel.url("organize_new_study", "test", "answers")

    page = panel.client.post(url, form | {"overlap_percent": 0, "overlap_people": 2}, follow=True).text

    study = phase.studies.get()
    assert "Gathering the answers for T" in page
    assert not study.answers.exists()
    panel.post("organize_study_assign", study.pk)
    assert last_gathering(study).state == "done"
    assert sorted(answers_of(study)) == sorted(
        {(f"q{n}", text) for run in ("AAAAAABBBB", "AAAACCCBBB") for n, text in enumerate(run)}
    )
    assert study.people.get().assignments.count() == 13
    assert "decided 0 of 13 distinct answers" in panel.get("organize_study", study.pk)
    assert 'name="seed" value="2"' in panel.client.get(url).text


def test_what_cannot_be_gathered_says_why(monkeypatch):
    phase = make_phase()
    with pytest.raises(Declined, match="No team has a scored run"):
        answer_study(phase)
    send_answers(phase, "Alpha", "A" * 10)
    study, _ = answer_study(phase, order="ranking")
    assert "nothing to judge" in Panel.of(phase).get("organize_study", study.pk)
    monkeypatch.setattr(answer_gathering, "MOST_ANSWERS", 9)
    assert "have 10 distinct answers" in last_gathering(answer_study(phase)[0]).error


def test_a_seed_draws_the_same_items_until_people_have_judged_them(phase):
    def items(**settings):
        return list(dict.fromkeys(item for item, _ in answers_of(answer_study(phase, **settings)[0])))

    assert items(seed=1, sample_items=4) == items(seed=1)[:4] != items(seed=2, sample_items=4)
    judge_each(phase.studies.first().assignments.all()[:1])
    with pytest.raises(Declined, match="Choose another seed"):
        items(seed=1)


def test_items_that_separate_close_runs_come_first():
    leader = Standing(90, {"far": ["x"], "near": ["x"], "both": ["x"], "shared": ["x"]})
    second = Standing(51, {"near": ["x"], "both": ["y"], "shared": ["x"]})
    third = Standing(50, {"near": ["y"], "both": ["z"], "shared": ["x"]})

    assert most_decisive_first([second, leader, third]) == ["both", "near", "far", "shared"]


def test_the_ranking_order_takes_undecided_answers_and_reports_no_estimate(phase):
    add_verdicts(phase.split, [Verdict(case(phase, 4, "C"), True, "model:m")])

    study, [person] = answer_study(phase, order="ranking")

    assert set(answers_of(study)[:3]) == {("q5", "C"), ("q6", "B"), ("q6", "C")}
    assert set(answers_of(study)[3:]) == {("q7", "B"), ("q8", "B"), ("q9", "B")}
    judge_each(person.assignments.all()[:3])
    assert figures(study) == {"Bravo": (0.5, 2, 0.7, None), "Alpha": (0.6, 1, 0.6, None)}
    page = Panel.of(phase).get("organize_study", study.pk)
    assert ("give no estimate" in page, "Agreement with people" in page) == (True, False)


def test_nothing_tells_whose_an_answer_is():
    phase = make_phase()
    send_answers(phase, "Alpha", ["B"] * 10)
    send_answers(phase, "Bravo", ["C"] * 9 + ["<b>"])
    studies = [answer_study(phase, seed=seed) for seed in range(3)]
    assert {text for study, _ in studies for _, text in answers_of(study)[::2]} >= {"B", "C"}
    study, [person] = studies[0]
    client = client_of(person.user)
    pair = person.assignments.filter(item_id="q9")

    pages = "".join(client.get(one.get_absolute_url()).text for one in pair)
    judge_each(pair)
    panel = Panel.of(phase)
    export = panel.get("organize_study_csv", study.pk)

    assert "&lt;b&gt;" in pages
    assert not re.search(
        "Alpha|Bravo|Submission", pages + export + panel.get("organize_study_json", study.pk)
    )
    rows = {row["answer"]: (row["correct"], row["rules"]) for row in csv.DictReader(io.StringIO(export))}
    assert rows["B"] == ("false", "false")
    assert client.get(panel.url("organize_study_json", study.pk), {"report": ""}).status_code == 404


def test_the_pool_follows_a_judgment_as_it_is_changed_and_taken_back(phase):
    study, [person] = answer_study(phase)
    first, second = person.assignments.all()[:2]
    own = case(phase, int(first.item_id[1:]), first.answer.text)
    stale = opened(first)

    assert opened(first)("right").url == second.get_absolute_url()
    assert pooled(phase) == [(own, True)]
    assert re.fullmatch("person:[0-9a-f]{8}-1", phase.split.verdicts.get().by)
    assert "another tab" in stale("wrong").text
    assert "choose Right or Wrong" in opened(first)("maybe").text
    assert pooled(phase) == [(own, True)]
    opened(first)("wrong")
    assert pooled(phase) == [(own, False)]
    assert opened(first)("none").url == first.get_absolute_url()
    assert (pooled(phase), study.judged.count()) == ([], 0)

    opened(first)("right")
    set_closed(study=study, is_closed=True, actor=None)
    assert "is closed" in opened(first)("none").text
    delete_account(user=person.user)
    assert pooled(phase) == [(own, True)]


def test_a_correction_is_caught_on_an_open_page_and_voids_what_was_judged(phase):
    study, [person] = answer_study(phase)
    earlier, pending = (person.assignments.get(item_id=item) for item in ("q8", "q9"))
    judge_each(person.assignments.exclude(pk=pending.pk))
    stale = opened(pending)
    queue = Queue(phase)
    queue.edit(q8=Edit(answers=["B"]), q9=Edit(answers=["B"]))
    queue.publish()

    refused = stale("wrong")

    assert "gold was corrected" in refused.text
    assert "Gold B Answer B" in words_of(refused)
    assert case(phase, 9, "B").gold_key in refused.text
    assert fresh(pending).judged_at is None
    assert answer_report(fresh(study)).progress.open == 2
    start = client_of(person.user).get(reverse("study", args=[study.pk])).text
    assert f'"{earlier.get_absolute_url()}">Judge it again' in start
    judge_each([earlier, pending], right="B")
    assert {one for one in pooled(phase) if one[0].item_id in {"q8", "q9"}} == {
        (case(phase, number, "B"), True) for number in (8, 9)
    }
    assert figures(study)["Alpha"] == (0.6, 10, 0.8, (0.8, 0.8))
    assert answer_report(fresh(study)).agreement[0].answers == 11


def test_the_report_corrects_the_verdicts_of_rules_and_model_as_they_stood(phase):
    by_model = [Verdict(case(phase, 4, "C"), True, "model:m"), Verdict(case(phase, 9, "B"), True, "model:m")]
    add_verdicts(phase.split, [*by_model, Verdict(case(phase, 7, "B"), True, "person:earlier")])
    study, [person] = answer_study(phase)
    add_verdicts(phase.split, [Verdict(case(phase, 8, "B"), True, "model:later")])
    panel = Panel.of(phase)

    judge_each(person.assignments.filter(item_id__in=["q0", "q1", "q4", "q5", "q7"]))

    # Bravo: 6 of 10 by rules and model, which missed one of the five that people judged.
    assert figures(study)["Bravo"][:3] == (0.6, 5, pytest.approx(0.8))
    judge_each(person.assignments.filter(judged_at=None))
    assert figures(study) == {"Bravo": (0.6, 10, 0.7, (0.7, 0.7)), "Alpha": (0.7, 10, 0.6, (0.6, 0.6))}
    report = json.loads(panel.get("organize_study_json", study.pk, report=""))
    assert report["progress"] == {"answers": 13, "decided": 13, "right": 9, "open": 0}
    assert [tuple(one.values()) for one in report["agreement"]] == [
        ("rules", 13, 10 / 13, 0, 3),
        ("model", 2, 0.5, 1, 0),
    ]
    rows = csv.DictReader(io.StringIO(panel.get("organize_study_csv", study.pk, report="")))
    assert [(row["team"], row["accuracy"], row["high"]) for row in rows] == [
        ("Bravo", "0.7", "0.7"),
        ("Alpha", "0.6", "0.6"),
    ]
    words = words_of(panel.client.get(study.get_absolute_url()))
    assert "The highest estimate is 70.0 (70.0 to 70.0), for Bravo" in words
    assert "The rules agree with people on 77% of 13" in words


def test_a_skipped_answer_stays_in_the_sample(phase):
    study, [person] = answer_study(phase)
    skipped, *others = person.assignments.all()
    page = client_of(person.user).get(skipped.get_absolute_url()).text

    judge_each(others, right="A")

    assert re.search(r'href="([^"]+)"\s+data-key="S"', page)[1] == others[0].get_absolute_url()
    assert answer_report(study).progress.open == 1
    assert max(high - low for *_, (low, high) in figures(study).values()) == pytest.approx(0.1)


def test_repeats_share_an_item_and_blanks_are_wrong_without_being_shown():
    phase = make_phase()
    texts = {0: ["A", "C"], 1: ["C", ""], 2: ["", ""]}
    rows = [
        {"id": f"q{n}", "prediction": text, "index": repeat, "sample_score": {"group_id": f"q{n}"}}
        for n in range(10)
        for repeat, text in enumerate(texts.get(n, ["B", "B"]))
    ]
    content = "\n".join(map(json.dumps, rows)).encode()
    submit(phase=phase, team=make_team(phase, "Alpha"), upload=upload_of(content))
    work()
    study, [person] = answer_study(phase)

    judge_each(person.assignments.all())

    assert study.answers.count() == 10
    assert figures(study) == {"Alpha": (0.05, 9, 0.15, (0.15, 0.15))}


def test_people_who_overlap_each_have_a_vote_and_a_tie_decides_nothing(phase):
    study, (first, second) = answer_study(phase, 2, overlap_percent=100)

    judge_each(first.assignments.filter(item_id="q4"), right="AC")
    judge_each(second.assignments.filter(item_id="q4"), right="A")

    assert len(pooled(phase)) == 4
    assert answer_report(study).progress == (13, 1, 1, 1)
    assert "Raw agreement 50%" in words_of(Panel.of(phase).client.get(study.get_absolute_url()))


def test_the_rest_of_a_half_judged_item_can_go_away_and_come_back(phase):
    _, people = answer_study(phase, 2)
    holder, other = sorted(people, key=lambda person: "q4" not in held(person))
    judge_each(holder.assignments.filter(item_id="q4")[:1])

    reassign(person=holder, to=[other], actor=None)
    reassign(person=other, to=[holder], actor=None)

    assert holder.assignments.count() == 13


def test_it_guards_hidden_gold_like_the_other_studies(phase):
    answering, [respondent] = make_study(phase, "human", 1, sample_figures=3)

    study, [person] = answer_study(phase, [respondent.user])

    assert has_seen_hidden_gold(person.user, phase.competition)
    assert held(person) == held(study) - held(answering) == set(study.items) - held(answering)
    assert "Unassigned answers cannot enter" in Panel.of(phase).get("organize_study", study.pk)
    with pytest.raises(NotAllowed, match="shows hidden gold"):
        invite(study=study, addresses=[member_of(phase.competition.teams.first()).email], actor=None)


def test_it_keeps_to_the_part_whose_scores_are_shown():
    phase = make_phase(public_percent=30)
    send_answers(phase, "Alpha", "B" * 10)

    study, _ = answer_study(phase)

    assert (len(held(study)), study.runs.get().items, study.part) == (3, 3, "public")


def test_its_pages_make_no_more_queries_for_more_runs_and_judgments(phase):
    panel = Panel.of(phase)

    def queries(judged, seed):
        study, [person] = answer_study(phase, [panel.user], seed=seed)
        judge_each(person.assignments.all()[:judged])
        with CaptureQueriesContext(connection) as made:
            panel.get("organize_study", study.pk)
            panel.get("organize_study_csv", study.pk)
            panel.get("organize_study_csv", study.pk, report="")
            panel.client.get(reverse("study", args=[study.pk]))
        return len(made)

    few = queries(1, seed=1)
    send_answers(phase, "Charlie", "D" * 10)
    assert queries(4, seed=2) <= few


def test_the_entry_for_other_pages_leads_to_the_form(phase):
    entry = render_to_string(
        "studies/judge_answers.html", {"split": phase.split, "competition": phase.competition}
    )

    assert "Which answers" in Panel.of(phase).client.get(re.search('href="([^"]+)"', entry)[1]).text
