"""One lane serves competitions with different BERTScore models, of which a worker lacks one."""

import pytest

from sciboard.competitions import preparing
from sciboard.competitions.models import GoldVersion, Track
from sciboard.jobs import unready
from sciboard.jobs.models import Job
from sciboard.jobs.runner import Runner
from scoring import ModelUnavailable
from scoring.metrics import bertscore
from tests.graded import stand_in_for_bertscore
from tests.support.builders import fresh, make_phase, make_team, send

LACKING, PRESENT = "xlm-roberta-base", "bert-base-multilingual-cased"


@pytest.fixture
def hub(db, monkeypatch):
    """The models that it serves, those that were asked for, and those that embedded gold."""
    served, asked, embedded = {PRESENT}, [], []

    def load_model(progress, model):
        asked.append(model.name)
        if model.name not in served:
            raise ModelUnavailable(f"No {model.name}.")

    def embed_gold(gold, context, model):
        context.progress("Embedding the gold", 1, 1)
        embedded.append(model.name)

    monkeypatch.setattr(preparing, "load_model", load_model)
    monkeypatch.setattr(bertscore, "embed_gold", embed_gold)
    monkeypatch.setattr(bertscore, "bert_scores", stand_in_for_bertscore)
    return served, asked, embedded


def phase_with(model):
    phase = make_phase(model, benchmark="custom")
    options = {"metrics": "exact_match,bertscore", "bertscore_model": model}
    Track.objects.filter(pk=phase.split.track_id).update(benchmark_options=options)
    return fresh(phase)


def scoring_job(phase, team):
    return send(phase, make_team(phase, team), 7).evaluations.get().job


def test_its_jobs_wait_at_no_cost_while_the_others_pass(hub, monkeypatch):
    served, asked, embedded = hub
    lacking, present = phase_with(LACKING), phase_with(PRESENT)
    waiting = [scoring_job(lacking, "Alpha"), scoring_job(lacking, "Beta")]
    passing = scoring_job(present, "Gamma")
    preparing.queue_preparation(GoldVersion.objects.get(split=present.split))
    runner = Runner("model")

    with pytest.raises(ModelUnavailable):
        runner.run_next()
    assert runner.run_next() == passing
    runner.run_next()
    with pytest.raises(ModelUnavailable, match=f"No {LACKING}"):
        runner.run_next()
    assert (fresh(passing).state, embedded, asked.count(LACKING)) == ("done", [PRESENT], 1)
    assert [(job.state, job.attempts) for job in map(fresh, waiting)] == [("queued", 0)] * 2

    served.add(LACKING)
    monkeypatch.setattr(unready.time, "monotonic", lambda now=unready.time.monotonic: now() + 60)
    assert [runner.run_next() for _ in range(3)] == [*waiting, None]
    assert not Job.objects.filter(lane="model").unfinished().exists()


def test_another_worker_that_has_the_model_takes_the_job(hub):
    job = scoring_job(phase_with(LACKING), "Alpha")
    with pytest.raises(ModelUnavailable):
        Runner("model").run_next()
    hub[0].add(LACKING)
    assert Runner("model").run_next() == job


def test_a_job_that_names_no_model_gets_the_default(hub):
    job = scoring_job(phase_with("roberta-large"), "Alpha")
    Job.objects.filter(pk=job.pk).update(arguments={"needs_bertscore": True})
    hub[0].add("roberta-large")
    Runner("model").run_next()
    assert (fresh(job).state, hub[1]) == ("done", ["roberta-large"])
