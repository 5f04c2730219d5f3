"""A small competition for tests: multiple-choice items whose right answer is always A."""

import io
import json
from itertools import count

import pytest
from django.test import Client

from sciboard.accounts.tokens import issue_token
from sciboard.accounts.users import user_with_email
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.models import Phase
from sciboard.jobs.models import Lane
from sciboard.jobs.runner import Runner
from sciboard.submissions.intake import Upload, submit
from sciboard.teams.membership import create_team
from scoring import get_benchmark

ITEMS = 10
_serial = count(1)


def gold_bytes(items=ITEMS):
    records = (
        {"id": f"q{n}", "question": f"Question {n}?", "options": ["w", "x", "y", "z"], "answer": "A"}
        | {"domain": "even" if n % 2 == 0 else "odd"}
        for n in range(items)
    )
    return "\n".join(map(json.dumps, records)).encode()


def mathvista_phase(items=ITEMS, **fields):
    """Its right answer is always 1."""
    gold = [
        {"pid": str(n), "question": "How many?", "answer": "1", "question_type": "free_form"}
        | {"answer_type": "integer", "metadata": {"task": "geometry problem solving"}}
        for n in range(items)
    ]
    return make_phase(benchmark="mathvista", gold=json.dumps(gold).encode(), **fields)


def send_mathvista(phase, team, right, *, items=ITEMS, field="extraction"):
    answers = [{"pid": str(n), field: "1" if n < right else "2"} for n in range(items)]
    return submit(phase=fresh(phase), team=team, upload=upload_of(json.dumps(answers).encode()))


def prediction_bytes(right, items=ITEMS, wrong="B"):
    """The first `right` answers are right."""
    rows = (f"q{n},{'A' if n < right else wrong}\n" for n in range(items))
    return ("id,prediction\n" + "".join(rows)).encode()


def make_phase(slug="task", *, benchmark="verisciqa", gold=None, public_gold=False, **phase_fields):
    read = read_split(get_benchmark(benchmark), io.BytesIO(gold or gold_bytes()))
    [phase] = create_open_competition(
        slug=slug, title="A task", benchmark_name=benchmark, golds={"test": read}, gold_is_public=public_gold
    )
    Phase.objects.filter(pk=phase.pk).update(**phase_fields)
    return fresh(phase)


def fresh(row):
    """The row as the database has it now, with nothing related cached."""
    return type(row).objects.get(pk=row.pk)


def make_user(email=None):
    return user_with_email(email or f"person{next(_serial)}@example.org")


def make_team(phase, name):
    return create_team(competition=phase.competition, name=name, founder=make_user())


def make_organizer(phase):
    user = make_user()
    phase.competition.organizers.add(user)
    return user


def member_of(team):
    return team.memberships.first().user


def upload_of(content, **fields):
    return Upload(content=io.BytesIO(content), file_name="run.csv", **fields)


def send(phase, team, right, *, items=ITEMS, wrong="B", **fields):
    return submit(
        phase=fresh(phase), team=team, upload=upload_of(prediction_bytes(right, items, wrong), **fields)
    )


def work(*lanes):
    """Run all that is queued, in this process. By default, all that needs no model."""
    for lane in lanes or (Lane.GENERAL, Lane.QUICK, Lane.ENDPOINT):
        while Runner(lane).run_next():
            pass


def work_with_a_broken_grader(phase):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(phase.benchmark), "grade", lambda *_: 1 / 0)
        work()


def client_of(user):
    """Signed in for pages, and with a token for the API."""
    client = Client(headers={"Authorization": f"Bearer {issue_token(user=user, label='test')}"})
    client.force_login(user)
    return client


def api_url(phase, tail):
    return f"/api/v1/competitions/{phase.competition.slug}/phases/{phase.slug}/{tail}"


def board_rows(phase, client=None):
    return (client or Client()).get(api_url(phase, "leaderboard")).json()["rows"]


def ranks(phase, client=None):
    return [(row["name"], row["rank"]) for row in board_rows(phase, client)]
