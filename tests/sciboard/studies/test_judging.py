import csv
import io
import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from sciboard.competitions.models import Split
from sciboard.studies.running import set_closed
from tests.support.builders import client_of, fresh, gold_bytes, make_phase, make_team, send, work
from tests.support.panel import Panel
from tests.support.studies import held, judge_all, make_study, save

pytestmark = pytest.mark.django_db


def test_a_stale_tab_is_told_before_it_overwrites():
    _, [person] = make_study(make_phase(), "human", 1)
    first, second = person.assignments.all()[:2]
    assert save(first, picked="A").url == second.get_absolute_url()
    assert save(first, picked="A", version=0).status_code == 302

    page = save(first, picked="B", version=0).text

    assert "another tab" in page
    assert 'name="version" value="1"' in page
    assert re.search('value="B"[^>]* checked', page)
    assert fresh(first).judgment["answer"] == "A"


def test_an_empty_answer_and_a_closed_study_save_nothing():
    study, [person] = make_study(make_phase(), "human", 1)
    assert "Give an answer" in save(person.assignments.first()).text
    set_closed(study=study, is_closed=True, actor=None)
    assert "is closed" in save(person.assignments.first(), picked="A").text
    assert not study.judged.exists()


def test_an_unanswerable_item_looks_like_an_answerable_one():
    kinds = {"first": ("unanswerable", "It is not possible"), "second": ("finite answer set binary", "Yes")}
    records = [
        {"instance_id": name, "question": "Is it red?", "qa_pair_type": kind, "answer": answer}
        for name, (kind, answer) in kinds.items()
    ]
    phase = make_phase(benchmark="scivqa", gold=json.dumps(records).encode())
    Split.objects.update(gives_optional_inputs=True)
    _, people = make_study(phase, "human")

    pages = [client_of(one.user).get(one.assignments.get().get_absolute_url()).text for one in people]

    first, second = (re.sub(r'value="\w{64}"', "", page.partition("<main")[2]) for page in pages)
    assert first == second
    assert all(text in first for text in ('value="Yes"', "Cannot be answered", "I don’t know"))


def test_validation_proposes_what_was_edited_and_reports_the_share():
    phase = make_phase()
    study, [person] = make_study(phase, "validation", 1)
    edited, reworded, undone, confirmed = person.assignments.all()[:4]

    def check(one, **edits):
        form = {"field-question": one.item.fields["question"] + "\r\n", "answers": "A"}
        assert save(one, **form | edits).status_code == 302

    check(edited, answers="B\r\nC", comment="=1+1")
    check(reworded, **{"field-question": "Why?"})
    check(undone, answers="D")
    check(undone)
    check(confirmed)

    assert set(map(str, phase.split.proposals.values_list("item_id", "answers", "fields"))) == {
        str((edited.item_id, ["B", "C"], {})),
        str((reworded.item_id, None, {"question": "Why?"})),
    }
    panel = Panel.of(phase)
    assert re.findall(r">(\d+)%<", panel.get("organize_study", study.pk)) == ["25", "25", "50"]
    row = next(csv.DictReader(io.StringIO(panel.get("organize_study_csv", study.pk))))
    assert (row["item_id"], row["answers"], row["comment"]) == (edited.item_id, '["B", "C"]', "'=1+1")
    assert json.loads(panel.get("organize_study_json", study.pk))[1]["fields"] == {"question": "Why?"}


def analysis(items, right, **phase_fields):
    phase = make_phase(gold=gold_bytes(items), **phase_fields)
    run = send(phase, make_team(phase, "Alpha"), right, items=items)
    work()
    return make_study(phase, "errors", run=run)


def test_the_chart_tells_outsiders_only_the_shares_of_a_closed_study():
    study, (first, second) = analysis(40, 8)
    assert held(study) == {f"q{n}" for n in range(8, 40)}
    judge_all(first, types=["Other", "Arithmetic reasoning"])
    judge_all(second, types=["Other"])
    url, panel = reverse("run", args=[study.run_id]), Panel.of(study.phase)
    assert "Error types" not in Client().get(url).text
    chart = f"{url}breakdown.svg?errors={study.pk}"
    assert Client().get(chart).status_code == 404

    panel.post("organize_close_study", study.pk)

    public, own = Client().get(url).text, panel.client.get(url).text
    assert re.findall(r">([\d.]+)%<", public)[:3] == ["67", "33", "0"]
    assert re.findall(r">([\d.]+)%<", own)[:3] == ["66.7", "33.3", "0.0"]
    assert chart in public
    assert re.findall(r">([\d.]+)%<", Client().get(chart).text)[:3] == ["67", "33", "0"]
    for secret in ("Items labelled: 32", "Examples: Other", "Question "):
        assert (secret in own, secret in public) == (True, False)
    assert "has been used" in panel.post("organize_edit_study", study.pk, title="T", error_types="Other\nNew")


def test_a_small_analysis_stays_with_the_organizers_and_its_flags_reach_the_queue():
    study, (first, _) = analysis(10, 6)
    one = first.assignments.first()
    assert "cannot go with" in save(one, types=["No error", "Other"]).text
    judge_all(first, types=["Other"])
    save(one, types=["No error"], added_answer="B")
    set_closed(study=study, is_closed=True, actor=None)

    assert list(study.split.proposals.values_list("item_id", "added_answer")) == [(one.item_id, "B")]
    assert "Error types" not in Client().get(reverse("run", args=[study.run_id])).text


def test_an_analysis_keeps_to_the_public_part():
    study, _ = analysis(10, 0, public_percent=30)
    assert len(held(study)) == 3
