import re

import pytest
from django.core import serializers
from django.template.loader import render_to_string
from django.urls import reverse

from sciboard.chat.models import StoredReply
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import cancel
from sciboard.verdicts.pool import pool_of
from tests.support.builders import make_phase, make_team, send, work
from tests.support.chat_server import fails, says
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase(endpoint, server):
    """Two teams, with four distinct wrong answers between them."""
    phase = make_phase()
    send(phase, make_team(phase, "Alpha"), 6)
    send(phase, make_team(phase, "Beta"), 8)
    work()
    server.usual = says("Verdict: correct")
    return phase


@pytest.fixture
def panel(phase):
    return Panel.of(phase)


def count(panel, phase):
    panel.post("organize_count_requests", phase.split_id)
    return panel.get("organize_judge", phase.split_id)


def start(panel, phase, page):
    [key] = re.findall(r'name="count_key" value="([\w-]+)"', page)
    return panel.post("organize_judge", phase.split_id, endpoint="local", count_key=key)


def judging():
    return Job.objects.get(kind="judge_answers")


def test_the_number_and_the_warning_come_before_any_request(panel, phase, server, caplog):
    entry = render_to_string("judging/ask.html", {"split": phase.split, "competition": phase.competition})
    assert panel.url("organize_judge", phase.split_id) in entry
    page = count(panel, phase)
    assert all(
        words in page for words in ("takes 4 requests", "The hidden gold", "sample-model at 127.0.0.1")
    )
    assert server.requests == []
    server.script = {"Question 9?": [says("Hm")]}
    start(panel, phase, page)
    assert "under way" in start(panel, phase, page)
    work()
    done = panel.get("organize_judge", phase.split_id)
    assert "3 right, 0 wrong. No verdict: 1 unreadable" in done
    verdicts = [(one.case.item_id, one.is_correct, one.by) for one in pool_of(phase.split).verdicts]
    assert verdicts == [(f"q{n}", True, "model:sample-model") for n in (6, 7, 8)]
    assert [one.headers["Authorization"] for one in server.requests] == ["Bearer sample-key"] * 4
    rows = [*Job.objects.all(), *StoredReply.objects.all(), *phase.competition.audit_log.all()]
    assert "sample-key" not in page + done + caplog.text + serializers.serialize("json", rows)
    assert "out of date" in start(panel, phase, page)
    assert "takes 1 request<" in count(panel, phase)


def test_no_more_is_sent_than_was_counted(panel, phase, server):
    page = count(panel, phase)
    send(phase, make_team(phase, "Gamma"), 7, wrong="C")
    work()
    start(panel, phase, page)
    work()
    assert len(server.requests) == 4
    assert "left undecided: 3" in judging().result["warnings"][0]


def test_a_cancelled_job_adds_nothing_and_its_retry_repeats_nothing(panel, phase, server, monkeypatch):
    progress = Attempt.progress

    def cancel_after_two(attempt, step, done=0, total=0):
        attempt.is_interrupted = done == 2 and cancel(attempt.job)
        progress(attempt, step, done, total)

    start(panel, phase, count(panel, phase))
    with monkeypatch.context() as patch:
        patch.setattr(Attempt, "progress", cancel_after_two)
        work()
    assert (judging().state, len(server.requests), pool_of(phase.split).verdicts) == ("cancelled", 2, ())
    panel.client.post(reverse("retry_job", args=[judging().key]))
    work()
    assert (judging().state, len(server.requests), len(pool_of(phase.split).verdicts)) == ("done", 4, 4)


def test_a_wrong_key_names_the_sites_variable_and_not_the_key(panel, phase, server):
    server.usual = fails(401, "Wrong key sample-key")
    start(panel, phase, count(panel, phase))
    work()
    page = panel.get("organize_judge", phase.split_id)
    assert "SCIBOARD_ENDPOINT_LOCAL_KEY" in page and "sample-key" not in page


def test_without_an_endpoint_the_page_says_who_can_add_one(panel, phase, settings):
    settings.ENDPOINTS = {}
    assert "may call no model" in panel.get("organize_judge", phase.split_id)
