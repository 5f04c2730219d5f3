"""Fills an empty site with sample data, and prints what it must show, worked out from the answers alone."""

import hashlib
import json
import random
from datetime import timedelta

from django.utils import timezone

from leaderboard.frozen.results import freeze
from sciboard.accounts.models import User
from sciboard.accounts.tokens import issue_token
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Competition, Phase
from sciboard.jobs import leases
from sciboard.submissions import corrections
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_reported_reference
from sciboard.teams.membership import create_team
from tests.support.builders import fresh, make_phase, upload_of, work
from tests.upgrades import sample_workshop

ITEMS = 20
SIGN_IN = {"login": "organizer@example.org", "password": "a sample password"}
HUMAN = 0.95
_random = random.Random(1)
FIRST_GOLD = _random.choices("ABCD", k=ITEMS)
#: The first item's answer is corrected after the board is frozen.
GOLD = ["B" if FIRST_GOLD[0] == "A" else "A", *FIRST_GOLD[1:]]


def answers(right):
    chosen = _random.sample(range(ITEMS), right)
    return [
        answer if n in chosen else _random.choice("ABCD".replace(answer, ""))
        for n, answer in enumerate(FIRST_GOLD)
    ]


FROZEN = {"Sample team A": answers(17), "Sample team Ø": answers(8)}
RUNS = FROZEN | {"Sample team running": answers(12), "Sample team queued": answers(4)}


def gold_file():
    items = (
        {"id": f"q{n}", "question": f"Sample question {n}?", "options": list("wxyz"), "answer": answer}
        for n, answer in enumerate(FIRST_GOLD)
    )
    return "\n".join(map(json.dumps, items)).encode()


def run_file(name):
    return ("id,prediction\n" + "".join(f"q{n},{answer}\n" for n, answer in enumerate(RUNS[name]))).encode()


def enter(phase, name):
    user = User.objects.create_user(f"team{list(RUNS).index(name)}@example.org")
    team = create_team(competition=phase.competition, name=name, founder=user)
    submit(phase=fresh(phase), team=team, upload=upload_of(run_file(name), by=user))


def build():
    """Returns the organizer's token."""
    phase = make_phase("sample", gold=gold_file())
    organizer = User.objects.create_user(SIGN_IN["login"], SIGN_IN["password"])
    phase.competition.organizers.add(organizer)
    sample_workshop.build()
    Competition.objects.update(is_sample=True)
    values = {"accuracy": HUMAN}
    add_reported_reference(
        phase=phase, name="Sample human", kind="human", values=values, source="Made up", actor=None
    )
    for name in FROZEN:
        enter(phase, name)
    work()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    freeze(phase=fresh(phase), actor=organizer)
    version = corrections.propose_edits(
        split=fresh(phase).split, edits={"q0": Edit(answers=[GOLD[0]])}, actor=organizer
    )
    work()
    corrections.publish(version=version, actor=organizer)
    Phase.objects.update(closes_at=None)
    enter(phase, "Sample team running")
    leases.claim("quick")
    enter(phase, "Sample team queued")
    return issue_token(user=organizer, label="sample")


def item_scores(name, gold):
    return [int(given == right) for given, right in zip(RUNS[name], gold, strict=True)]


def board(names, gold):
    accuracy = {name: sum(item_scores(name, gold)) / ITEMS for name in names}
    rank = {name: 1 + sum(other > own for other in accuracy.values()) for name, own in accuracy.items()}
    return {name: [rank[name], accuracy[name]] for name in names} | {"Sample human": [None, HUMAN]}


def main():
    shown = {
        "board": board(RUNS, GOLD),
        "frozen": board(FROZEN, FIRST_GOLD),
        "gold": GOLD,
        "imported_gold": GOLD,
        "item_scores": {name: item_scores(name, GOLD) for name in RUNS},
        "uploads": {name: hashlib.sha256(run_file(name)).hexdigest() for name in RUNS},
        "password_works": True,
    }
    print(
        json.dumps({"sign_in": SIGN_IN, "token": build(), "shown": shown, "workshop": sample_workshop.SHOWN})
    )
