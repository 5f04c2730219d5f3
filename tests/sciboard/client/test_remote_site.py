import json

import httpx
import pytest
from click.testing import CliRunner

from sciboard.cli import main
from sciboard.client.remote_site import RemoteSite, SiteRefused, SiteUnavailable

LIMITED = httpx.Response(429, headers={"Retry-After": "7"}, json={"detail": "Rate limit"})


@pytest.fixture
def slept(monkeypatch):
    seconds = []
    monkeypatch.setattr("time.sleep", seconds.append)
    return seconds


@pytest.fixture
def submit(monkeypatch, tmp_path):
    """Submits to a site that gives these answers in turn."""
    (file := tmp_path / "run.csv").write_text("id,prediction")

    def submit(*answers):
        waiting = iter(answers)

        def answer(transport, request):
            assert b"id,prediction" in request.read()
            return next(waiting)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
        return RemoteSite(httpx.URL("http://127.0.0.1"), "token", print).submit("task", "test", file, {})

    return submit


def test_a_rate_limit_is_waited_out(submit, slept, capsys):
    assert submit(LIMITED, LIMITED, httpx.Response(202, json={"id": 1})) == {"id": 1}
    assert slept == [7, 7]
    assert "again in 7 s" in capsys.readouterr().out


def test_a_used_quota_is_not(submit, slept):
    with pytest.raises(SiteRefused, match="quota"):
        submit(httpx.Response(429, json={"detail": "The quota is used."}))
    assert slept == []


def test_the_waiting_ends_after_ten_minutes(submit, slept):
    with pytest.raises(SiteUnavailable, match="rate of requests"):
        submit(*[LIMITED] * 100)
    assert sum(slept) == 595


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_the_chosen_fields_are_sent_and_those_read_are_shown(monkeypatch, tmp_path, flags):
    competition = {"slug": "task", "team": "Alpha", "phases": [{"slug": "test", "state": "open"}]}
    result = {"id_field": "id", "prediction_field": "mine", "warnings": [], "items": 1, "predicted": 1}
    result |= {
        "competition": "task",
        "phase": "test",
        "number": 1,
        "status": "queued",
        "url": "",
        "metrics": None,
    }

    def answer(transport, request):
        if request.method == "GET":
            return httpx.Response(200, json=competition)
        assert b'name="prediction_field"\r\n\r\nmine' in request.read()
        return httpx.Response(200, json=result)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    (file := tmp_path / "run.csv").write_text("id,mine")
    line = "--url http://127.0.0.1 --token t --competition task --prediction-field mine"
    printed = CliRunner().invoke(main, ["submit", str(file), *line.split(), *flags], catch_exceptions=False)
    assert "answers from 'mine'" in printed.stdout


QUEUED = {"id": 1, "status": "queued", "progress": None, "metrics": None, "warnings": [], "url": "/1/"}
QUEUED |= {"competition": "task", "phase": "test", "number": 1}
EARLY = QUEUED | {"early_metrics": {"rouge1.f1": 0.717508}, "seconds_left": 41.6}
SCORED = QUEUED | {"status": "scored", "metrics": {"avg_f1": 0.8034684}}


@pytest.fixture
def wait(monkeypatch, tmp_path, slept):
    """Runs `submit --wait` on a site that describes the submission in these ways in turn."""
    (file := tmp_path / "run.csv").write_text("id,prediction")
    phase = {"slug": "test", "state": "open", "as_percent": False, "primary": "avg_f1"}

    def wait(states, *flags):
        answers = iter([{"slug": "task", "team": "Alpha", "phases": [phase]}, *states])
        monkeypatch.setattr(
            httpx.HTTPTransport, "handle_request", lambda *_: httpx.Response(200, json=next(answers))
        )
        line = "--url http://127.0.0.1 --token t --competition task --wait"
        return CliRunner().invoke(main, ["submit", str(file), *line.split(), *flags], catch_exceptions=False)

    return wait


@pytest.mark.parametrize(
    ("states", "estimate"),
    [
        ([EARLY, SCORED], "The rest will take about 42 s."),
        ([QUEUED, EARLY, EARLY | {"seconds_left": 9}, SCORED], "The rest will take about 42 s."),
        ([EARLY | {"seconds_left": None}, EARLY | {"seconds_left": 290}, SCORED], "about 5 min."),
        ([EARLY | {"seconds_left": None}, SCORED], "0.7175"),
    ],
)
def test_early_metrics_are_shown_once_and_beside_the_result(wait, states, estimate):
    printed = wait(states, "--json")
    said = " ".join(printed.stderr.split())
    assert (said.count("do not rank yet"), said.count("rouge1.f1 0.7175")) == (1, 1)
    assert said.endswith(estimate)
    assert json.loads(printed.stdout)["metrics"] == {"avg_f1": 0.8034684}


@pytest.mark.parametrize("fields", [{}, {"early_metrics": None, "seconds_left": 30}])
def test_a_site_may_give_no_early_metrics(wait, fields):
    printed = wait([QUEUED | fields, QUEUED | fields, SCORED])
    assert printed.stderr == "Received as /1/\n"
    assert "avg_f1 (ranks) 0.8035" in " ".join(printed.stdout.split())


@pytest.mark.parametrize(("seconds_left", "pause"), [(None, 2), (30, 2), (100, 5), (3600, 15)])
def test_it_asks_less_often_the_longer_the_wait(wait, slept, seconds_left, pause):
    wait([*[EARLY | {"seconds_left": seconds_left}] * 15, SCORED])
    assert (slept[0], slept[-1]) == (0.2, pause)
