import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from sciboard.accounts.tokens import issue_token
from sciboard.competitions.creation import add_split, add_track
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Competition, Split
from sciboard.environments.models import Episode
from tests.support.builders import make_organizer, make_phase, make_user

pytestmark = pytest.mark.django_db


class Agent:
    def __init__(self, user=None):
        token = issue_token(user=user or make_user(), label="agent")
        self.client = Client(headers={"X-API-Key": token, "X-Session-ID": "one"})

    def post(self, route, **body):
        return self.client.post(route, body, content_type="application/json")

    def start(self, index=0):
        return self.post("/create", env_name="task", split="test", index=index)

    def call(self, name="submit_answer", **arguments):
        return json.loads(self.post("/task/call", name=name, input=arguments).text.split("data: ")[-1])


def test_hidden_gold_is_served_to_nobody_not_even_its_organizers():
    agent = Agent(make_organizer(make_phase()))
    assert agent.client.get("/list_environments").json() == []
    assert agent.post("/task/tasks", split="test").status_code == agent.start().status_code == 404


def test_a_hidden_split_beside_a_public_one_stays_out():
    phase = make_phase(public_gold=True)
    add_split(track=phase.split.track, name="secret", gold=current_gold(phase.split), actor=None)
    agent = Agent()
    assert agent.client.get("/task/splits").json() == [{"name": "test", "type": "test"}]
    assert (
        agent.post("/create", env_name="task", task_spec={"split": "secret", "id": "q0"}).status_code == 400
    )


def test_an_environment_takes_the_name_of_its_track_where_there_are_several():
    phase = make_phase(public_gold=True)
    add_track(competition=phase.competition, slug="other", benchmark_name="mathvista", options={}, actor=None)
    assert Agent().client.get("/list_environments").json() == ["task-verisciqa"]


def test_a_repeated_call_gets_the_same_result_and_another_try_gets_none():
    make_phase(public_gold=True)
    agent = Agent()
    assert [agent.start().status_code, agent.start().status_code, agent.start(1).status_code] == [
        200,
        200,
        400,
    ]
    assert agent.call("classify", answer="A")["reason"] == "not_found"
    assert agent.call(answer=["A"])["reason"] == "input_validation"
    first = agent.call(answer="B")
    assert (first["output"]["reward"], first["output"]["finished"]) == (0, True)
    assert agent.call(answer="A")["reason"] == "episode_finished"
    assert agent.call(answer="B") == first


@pytest.mark.parametrize(
    "end",
    [
        lambda: Episode.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda: Split.objects.update(gold_is_public=False),
        lambda: Competition.objects.update(visibility="draft"),
    ],
)
def test_an_episode_ends_with_its_time_or_when_its_gold_is_hidden(end):
    make_phase(public_gold=True)
    agent = Agent()
    agent.start()
    assert agent.post("/ping").status_code == 200
    end()
    assert agent.post("/task/call", name="submit_answer", input={"answer": "A"}).status_code == 410


def test_an_episode_is_its_own_users_alone():
    make_phase(public_gold=True)
    Agent().start()
    assert Agent().client.get("/task/prompt").status_code == 404
    assert (
        Client(headers={"X-Session-ID": "one", "X-API-Key": "wrong"}).get("/task/prompt").status_code == 401
    )


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        ({"split": "test", "index": 10}, 400),
        ({"split": "test", "index": "x"}, 422),
        ({"task_spec": {"split": []}}, 400),
    ],
)
def test_a_malformed_request_gets_its_reason(body, status):
    make_phase(public_gold=True)
    answer = Agent().post("/create", env_name="task", **body)
    assert (answer.status_code, list(answer.json())) == (status, ["detail"])
