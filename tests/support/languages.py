"""A task in three languages of unequal size: 60, 30 and 10 items, whose answers are yes and no in turn."""

import io
import json

from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.models import Phase
from sciboard.submissions.intake import submit
from scoring import get_benchmark
from tests.support.builders import fresh, make_team, upload_of

SIZES = {"en": 60, "de": 30, "zh": 10}
OPTIONS = {"metrics": "exact_match,macro_f1", "breakdowns": "language,answer,unused"}
GOLD = [
    {"id": f"{language}{n}", "question": f"{language} {n}?", "answer": ("yes", "no")[n % 2]}
    | {"language": language, "unused": None}
    for language, size in SIZES.items()
    for n in range(size)
]
BY_LANGUAGE = "mean(exact_match by language)"


def answers(**right):
    """The first so many of each language are right."""
    other = {"yes": "no", "no": "yes"}
    return {
        one["id"]: one["answer"] if int(one["id"][2:]) < right[one["language"]] else other[one["answer"]]
        for one in GOLD
    }


def languages_phase(public_gold=False, **fields):
    gold = read_split(get_benchmark("custom", OPTIONS), io.BytesIO(json.dumps(GOLD).encode()))
    [phase] = create_open_competition(
        slug="task",
        title="A task",
        benchmark_name="custom",
        options=OPTIONS,
        golds={"test": gold},
        gold_is_public=public_gold,
    )
    Phase.objects.update(**fields)
    return fresh(phase)


def enter(phase, name, **right):
    team = phase.competition.teams.filter(name=name).first() or make_team(phase, name)
    return submit(phase=fresh(phase), team=team, upload=upload_of(json.dumps(answers(**right)).encode()))
