"""Two sites whose hidden gold differs in answers, order and hidden fields look the same to a team.

All runs score 0 on both, so that even the shown scores are equal.
"""

import io
import json
import random
import re
from datetime import datetime

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from tests.access.test_access import body_of, walk
from tests.access.world import ITEMS, World
from tests.support.builders import api_url, work

pytestmark = pytest.mark.django_db
RANDOM = re.compile(
    r"[0-9a-f]{64}|[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}\b|person\d+@|<time .*?</time>|[\d-]{10}T[\d:.]+"
)
IDS = [f"q{n}" for n in range(ITEMS)]
FILES = {
    "one item": {"q7": "x"},
    "most items": dict.fromkeys(IDS[:-9], "x"),
    "unknown ids": {f"z{n}": "x" for n in range(ITEMS)},
    "further ids": dict.fromkeys([*IDS, "z1", "z2"], "x"),
    "numbered": {str(n): "x" for n in range(ITEMS)},
    "blank": dict.fromkeys(IDS, "") | {"q3": "x"},
    "no ids": [{"prediction": "x"}] * ITEMS,
    "repeated ids": [{"id": one, "prediction": "x"} for one in [*IDS, "q5", "q50"]],
}


def otherwise(records):
    changed = [
        record
        | {
            "answer": f"other {n % 3}",
            "note": "more",
            "undeclared": f"sort {n % 5}",
            "image": "b.png",
            "extra": n,
        }
        for n, record in enumerate(records)
    ]
    return random.Random(1).sample(changed, len(changed))


def all_that_a_team_gets(**settings):
    with transaction.atomic(), connection.cursor() as cursor:
        # So that both sites give their rows the same ids.
        for sql in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(sql)
        world = World(**settings)
        client, seen = world.clients["teammate"], {}
        routes = (
            api_url(world.phase, "check"),
            api_url(world.phase, "submissions"),
            f"{world.phase.get_absolute_url()}submit/",
        )
        for name, content in FILES.items():
            for route in routes:
                form = {"file": io.BytesIO(json.dumps(content).encode())} | {"check": ""}
                seen[name, route] = body_of(client.post(route, form))
        work()
        seen |= walk(world, {"teammate"})
        transaction.set_rollback(True)
    return {RANDOM.sub("", str(key)): RANDOM.sub("", body) for key, body in seen.items()}


@pytest.mark.parametrize(
    "settings",
    [{"feedback": "blind"}, {"feedback": "public", "public_percent": 50, "allows_partial": True}],
    ids=["blind", "live"],
)
@pytest.mark.slow
def test_a_team_gets_the_same_responses_whatever_the_hidden_gold_is(settings, monkeypatch):
    now = timezone.now()
    # Not `timezone.now` itself, which the defaults of fields already hold.
    monkeypatch.setattr(timezone, "datetime", type("Stopped", (datetime,), {"now": lambda tz: now}))
    one, other = all_that_a_team_gets(**settings), all_that_a_team_gets(hide=otherwise, **settings)
    assert one.keys() == other.keys()
    assert len(one) > 70
    for key, body in one.items():
        assert body.splitlines() == other[key].splitlines(), key
