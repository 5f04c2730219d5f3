import json
import re

import pytest
from django.core.files.storage import default_storage

from sciboard.competitions.gold import gold_state
from sciboard.competitions.gold_edits import Edit
from sciboard.jobs.models import Job
from sciboard.submissions.corrections import propose_edits
from sciboard.verdicts.answers import undecided_cases
from sciboard.verdicts.pool import pool_of, withdraw_verdict
from tests.support.builders import client_of, fresh, member_of, work
from tests.support.pages import words_of
from tests.support.panel import Panel
from tests.support.verdicts import contest, judge, judged_contest, publish_pending

pytestmark = pytest.mark.django_db


def held(phase):
    return [
        (one.case.item_id, one.case.text, one.is_correct, one.by) for one in pool_of(phase.split).verdicts
    ]


def read(panel, route, phase):
    return words_of(panel.client.get(panel.url(route, phase.split_id)))


def exported(panel, phase):
    page = panel.post("organize_export_verdicts", phase.split_id)
    return panel.client.get(re.search(r'href="([^"]+)">Download', page)[1]).getvalue()


def test_undecided_answers_are_those_that_neither_rules_nor_verdicts_settle():
    phase = contest()
    judge(phase, "B", "q7", "q8", right=False)
    judge(phase, "B", "q8")
    assert held(phase) == [("q7", "B", False, "person:Ada"), ("q8", "B", True, "person:Ada")]
    withdraw_verdict(phase.split, pool_of(phase.split).verdicts[0].case, "person:Ada")
    cases = sorted(f"{case.item_id}{case.text}" for case in undecided_cases(phase.split))
    assert cases == ["q7B", "q8C", "q9B", "q9C"]


def test_an_organizer_imports_previews_and_publishes():
    phase = contest()
    panel, pk = Panel.of(phase), phase.split_id
    assert "The pool is empty" in read(panel, "organize_verdicts", phase)
    file = b"id,prediction,correct,by\nq8,B,yes,person:Ada\nq9,B,1,model:m\nq8,B,no,model:m\nq77,B,no,\n"
    page = panel.post("organize_verdicts", pk, file=file)
    assert "Imported 3 verdicts." in page
    assert "ids that the gold does not have" in page
    words = read(panel, "organize_verdicts", phase)
    assert "People decide 1 distinct answer, and models 1." in words
    assert "person:Ada person 1 0 0 Remove model:m model 1 1 0" in words
    assert "new for 2 answers, changed for 0, and removed or void for 0" in words

    panel.post("organize_use_verdicts", pk, seen=gold_state(phase.split))
    work()
    words = read(panel, "organize_gold", phase)
    assert "verdicts are new for 2 answers" in words
    assert "The items and their gold stay the same." in words
    assert "Alpha 2 2 70.0 70.0 – 90.0" in words
    assert "Use on the boards" not in read(panel, "organize_verdicts", phase)
    panel.post("organize_gold", pk, publish=fresh(phase.split).pending_gold_id)
    assert "The pool decides the same." in read(panel, "organize_verdicts", phase)
    assert 'value="judged_accuracy"' in panel.get("organize_phase", phase.slug)


def test_the_page_counts_void_and_tied_verdicts_and_changes():
    phase = judged_contest()
    panel = Panel.of(phase)
    propose_edits(split=phase.split, edits={"q8": Edit(answers=["D"])}, actor=None)
    publish_pending(phase)
    judge(phase, "B", "q9", right=False, by="person:<b>Bo")
    judge(phase, "C", "q0", by="person:<b>Bo")
    judge(phase, "C", "q0", right=False)
    words = read(panel, "organize_verdicts", phase)
    assert "tied on 1. 1 verdict is void" in words
    assert "person:<b>Bo person 1 1 0 Remove person:Ada person 0 1 1" in words
    assert "new for 0 answers, changed for 1," in words


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"id,prediction,correct\nq8,B,false\nq9,B,maybe\n", "Write true or false"),
        (b"id,prediction,correct\nq8,B,\n", "no verdict that can be used"),
        (b"id,prediction,correct\nz1,B,true\n", "another split"),
        (b"", "no verdict that can be used"),
    ],
)
def test_a_rejected_file_changes_nothing(file, cause):
    phase = contest()
    judge(phase, "B", "q8", by="person")
    assert cause in Panel.of(phase).post("organize_verdicts", phase.split_id, file=file)
    assert held(phase) == [("q8", "B", True, "person")]


def test_a_judges_repeated_verdicts_in_one_file_count_by_majority():
    phase = contest()
    file = b"id,prediction,correct\nq8,B,1\nq8,B,1\nq8,B,0\nq9,B,1\nq9,B,0\n"
    Panel.of(phase).post("organize_verdicts", phase.split_id, file=file)
    assert held(phase) == [("q8", "B", True, "person")]


def test_an_export_imports_again_unchanged_and_follows_the_pool():
    phase = contest()
    panel = Panel.of(phase)
    judge(phase, "=1+1", "q0")
    assert json.loads(exported(panel, phase))["prediction"] == "=1+1"
    for text in ["'=A1", "-5", "007", "1.50", "null", '["A"]', 'a,"b"\r\nc', "é\u2028中\x85x"]:
        judge(phase, text, "q1", right=False, by="model:@m")
    before, file = pool_of(phase.split).verdicts, exported(panel, phase)
    phase.split.verdicts.all().delete()
    panel.post("organize_verdicts", phase.split_id, file=file)
    assert pool_of(phase.split).verdicts == before


def test_a_team_gets_neither_the_page_nor_an_export():
    phase = judged_contest()
    panel, client = Panel.of(phase), client_of(member_of(phase.competition.teams.first()))
    exported(panel, phase)
    job = Job.objects.get(kind="export_verdicts")
    assert default_storage.exists(job.result["file"])
    for route in ("verdicts", "export_verdicts", "use_verdicts", "remove_verdicts"):
        assert client.post(panel.url(f"organize_{route}", phase.split_id)).status_code == 404
    assert client.get(job.get_absolute_url()).status_code == 404


def test_one_judges_verdicts_are_removed_unless_they_have_changed_meanwhile():
    phase = judged_contest()
    panel = Panel.of(phase)
    address = panel.url("organize_remove_verdicts", phase.split_id) + "?by=model:m"

    def form():
        return {"shown": re.search(r'name="shown" value="(\w+)"', panel.client.get(address).text)[1]}

    stale = form()
    judge(phase, "C", "q9", by="model:m")
    assert "Nothing was saved" in panel.client.post(address, stale).text
    assert len(held(phase)) == 3
    assert "removed or void for 1" in words_of(panel.client.post(address, form(), follow=True))
    assert held(phase) == [("q8", "B", True, "person:Ada")]
    assert "no verdicts of that judge" in panel.client.get(address, follow=True).text


def test_a_stale_page_does_not_change_a_correction_that_it_has_not_seen():
    phase = contest()
    judge(phase, "B", "q8")
    seen = gold_state(phase.split)
    pending = propose_edits(split=phase.split, edits={"q0": Edit(drop=True)}, actor=None)
    assert "has changed since" in Panel.of(phase).post("organize_use_verdicts", phase.split_id, seen=seen)
    assert fresh(phase.split).pending_gold == pending
