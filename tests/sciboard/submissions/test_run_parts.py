"""A wordy run is scored in parts. The model is a stand-in, in which each word is a token."""

import json
import zlib
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from sciboard.competitions import preparing
from sciboard.competitions.gold import current_gold
from sciboard.jobs import leases, parts
from sciboard.jobs.attempts import Attempt, Interrupted
from sciboard.jobs.models import Job, PartData, Priority, Worker
from sciboard.jobs.runner import Runner
from sciboard.jobs.sweeper import Sweeper
from sciboard.submissions import scheduling
from sciboard.submissions.corrections import discard, propose_gold, publish
from sciboard.submissions.jobs import delete_leftovers
from sciboard.submissions.run_parts import score_part
from sciboard.submissions.runs import withdraw
from sciboard.submissions.status import status_of
from sciboard.submissions.stored import load_item_scores, load_predictions
from scoring import Gold, GradingContext, Item
from scoring.metrics.bertscore import DEFAULT_MODEL, sharing, tuned
from scoring.metrics.bertscore.embedding import Embedding
from tests.support.builders import (
    client_of,
    fresh,
    make_phase,
    make_team,
    member_of,
    submit,
    upload_of,
    work,
)

pytestmark = pytest.mark.django_db

#: A wordy answer fills a pack, and a part has two packs.
ITEMS, PARTS = 8, 4


class StandIn:
    pack_tokens, packs_at_once = 10, 1

    def __init__(self):
        self.embedded = []

    def tokenize(self, text):
        return [zlib.crc32(word.encode()) for word in text.split()]

    def embed(self, texts):
        for text, ids in texts.items():
            self.embedded.append(text)
            vectors = np.random.default_rng(ids).random((len(ids), DEFAULT_MODEL.width), np.float32) / 32
            yield {text: Embedding.of(ids, vectors, DEFAULT_MODEL)}


@pytest.fixture(autouse=True)
def encoder(monkeypatch, tmp_path):
    stand_in = StandIn()
    monkeypatch.setattr(tuned, "load_model", lambda *_: stand_in)
    monkeypatch.setattr(preparing, "load_model", lambda *_: stand_in)
    monkeypatch.setattr(preparing, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(sharing, "WORDY_TOKENS", 30)
    return stand_in


@pytest.fixture
def phase():
    gold = [{"instance_id": str(n), "question": "Which?", "answer": f"line {n} of 8"} for n in range(ITEMS)]
    return make_phase(benchmark="scivqa", gold=json.dumps(gold).encode())


def send(phase, team, word, words=9):
    team = make_team(phase, team) if isinstance(team, str) else team
    rows = [{"instance_id": str(n), "answer_pred": f"{word} " * words + str(n)} for n in range(ITEMS)]
    return submit(phase=fresh(phase), team=team, upload=upload_of(json.dumps(rows).encode()))


def step(times=1):
    return [Runner("model").run_next() for _ in range(times)]


def job_of(run):
    return run.evaluations.latest("pk").job


def assert_nothing_is_left():
    assert not Job.objects.exclude(whole=None).exists()
    assert not PartData.objects.exists()


def assert_scored_as_in_one_piece(run):
    evaluation = run.evaluations.latest("pk")
    gold = preparing.load_gold(evaluation.gold)
    whole = run.phase.benchmark.grade(gold, load_predictions(run), GradingContext())
    np.testing.assert_equal(load_item_scores(evaluation).columns, whole.columns)
    assert_nothing_is_left()


def test_workers_that_share_no_cache_embed_each_answer_once_and_get_the_same_bits(
    phase, encoder, monkeypatch, tmp_path
):
    run = send(phase, "Alpha", "long")
    known = [(load_predictions(run).answers["0"][0], "line 0 of 8")]
    tuned.score(known, GradingContext(cache_dir=tmp_path), DEFAULT_MODEL)
    step()
    assert job_of(run).parts.count() == PARTS
    for machine in range(PARTS + 1):
        monkeypatch.setattr(preparing, "cache_dir", lambda machine=machine: tmp_path / str(machine))
        step()
    assert (status_of(fresh(run)), job_of(run).attempts) == ("scored", 1)
    assert len(encoder.embedded) == len(set(encoder.embedded)) == 2 * ITEMS
    assert_scored_as_in_one_piece(run)


def test_the_run_shows_one_figure_for_all_its_parts_or_why_they_wait(phase):
    run = send(phase, "Alpha", "long")
    client = client_of(member_of(run.team))

    def shown():
        Sweeper().sweep()
        response = client.get(f"/api/v1/submissions/{run.pk}").json()
        return response["status"], response["progress"]["reason"][:20], response["progress"]["percent"]

    step(2)
    assert shown() == ("running", "No worker is running", 25)
    Worker.objects.create(name="w", lane="model", seen_at=timezone.now())
    leases.renew(part := leases.claim("model"), percent=80)
    assert shown() == ("running", "BERTScore", 45)
    leases.hand_back(part)
    assert shown() == ("running", "BERTScore", 45)


def test_short_runs_pass_and_teams_take_turns(phase):
    first = send(phase, "Alpha", "first")
    second, other = send(phase, first.team, "second"), send(phase, "Beta", "other")
    Job.objects.filter(kind="score_run").update(turn=timezone.now())
    step(3)
    started = step(2)
    shorts = [send(phase, "Gamma", "brief", words=1), send(phase, first.team, "own", words=1)]
    names = {job_of(run).pk: name for name, run in zip("12bso", [first, second, other, *shorts], strict=True)}
    started += step(3 * PARTS + 3)
    order = "".join(names[job.whole_id or job.pk] for job in started)
    # A run's last letter is the job that puts its parts together.
    assert order == "1bso" + "1b1b11bb" + "22222"
    assert {status_of(fresh(run)) for run in (first, second, other, *shorts)} == {"scored"}


def test_a_killed_workers_part_is_done_again_and_its_late_result_dropped(phase):
    run = send(phase, "Alpha", "long")
    step()
    lost = leases.claim("model")
    step(PARTS - 1)
    Job.objects.running().update(lease_until=timezone.now() - timedelta(seconds=1))
    assert leases.reclaim_expired() == 1
    with pytest.raises(Interrupted):
        parts.finish_part(Attempt(lost), b"{}")
    # This worker is killed once it has stored the last part, before it wakes the run.
    last = leases.claim("model")
    score_part.run(Attempt(last), **last.arguments)
    Sweeper().sweep()
    assert step() == [job_of(run)]
    assert_scored_as_in_one_piece(run)


def test_a_failed_part_fails_the_run_at_no_cost_and_a_retry_scores_it(phase, encoder, monkeypatch):
    run = send(phase, "Alpha", "long")
    step(2)
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "embed", lambda _: 1 / 0)
        step(3)
        assert status_of(fresh(run)) == "failed"
    evaluation = run.evaluations.get()
    assert "failed 3 times" in evaluation.error
    assert "ZeroDivisionError" in evaluation.job.cause
    assert fresh(run).charge == "free"
    assert_nothing_is_left()

    assert scheduling.retry(evaluation)
    work("model")
    assert_scored_as_in_one_piece(run)


@pytest.mark.parametrize("how", ["withdrawn", "deleted"])
def test_a_run_that_goes_takes_its_parts_along(phase, how):
    run = send(phase, "Alpha", "long")
    step(2)
    under_way = leases.claim("model")
    if how == "withdrawn":
        withdraw(submission=run, actor=member_of(run.team))
        assert fresh(run).charge == "free"
    else:
        run.delete()
        delete_leftovers()
    with pytest.raises(Interrupted):
        score_part.run(Attempt(under_way), **under_way.arguments)
    assert not Job.objects.filter(kind="score_run").exists()
    assert_nothing_is_left()


def correct_all_answers(phase):
    items = (Item(one.id, (f"bar {one.id}",), one.fields) for one in current_gold(phase.split).items)
    return propose_gold(split=fresh(phase.split), gold=Gold(tuple(items)), note="Bars", actor=None)


def test_a_rescorings_parts_let_uploads_pass_and_go_with_their_gold(phase):
    run = send(phase, "Alpha", "long")
    work("model")
    version = correct_all_answers(phase)
    step(2)
    assert {part.priority for part in job_of(run).parts.all()} == {Priority.LOW}
    upload = send(phase, "Beta", "brief", words=1)
    assert step() == [upload.evaluations.get(is_rescoring=False).job]
    discard(version=version, actor=None)
    assert_nothing_is_left()


def test_a_run_whose_gold_is_replaced_midway_is_scored_on_the_new_one(phase):
    run = send(phase, "Alpha", "long")
    step()
    held = [leases.claim("model") for _ in range(PARTS)]
    version = correct_all_answers(phase)
    step()
    publish(version=version, actor=None)
    for part in held:
        leases.hand_back(part)
    Sweeper().sweep()
    assert [part.whole for part in step(PARTS)] == [job_of(run)] * PARTS
    work("model")
    assert (run.evaluations.latest("pk").gold, fresh(run).charge) == (version, run.charge)
    assert_scored_as_in_one_piece(run)


def test_the_golds_embedding_gives_way_between_rounds_and_repeats_nothing(phase, encoder, monkeypatch):
    embed, runs = encoder.embed, []

    def upload_meanwhile(texts):
        runs.extend([] if runs else [send(phase, "Alpha", "brief", words=1)])
        return embed(texts)

    monkeypatch.setattr(encoder, "embed", upload_meanwhile)
    [preparation] = step()
    assert (fresh(preparation).state, encoder.embedded) == ("queued", ["line 0 of 8", "line 1 of 8"])
    assert step(2) == [job_of(runs[0]), preparation]
    assert len(encoder.embedded) == len(set(encoder.embedded)) == 2 * ITEMS
