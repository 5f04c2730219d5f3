"""Verdicts on the small competition of `builders`."""

from sciboard.competitions.gold import items_by_id
from sciboard.submissions import corrections
from sciboard.verdicts.pool import add_verdicts, pool_of
from scoring.verdicts import Case, Verdict
from tests.support.builders import fresh, make_phase, make_team, send, work


def contest(**fields):
    """Alpha answers A to q0–q6 and B to the rest; Beta answers A to q0–q7 and C to the rest."""
    phase = make_phase(**fields)
    send(phase, make_team(phase, "Alpha"), 7)
    send(phase, make_team(phase, "Beta"), 8, wrong="C")
    work()
    return phase


def judge(phase, text, *ids, right=True, by="person:Ada"):
    split = fresh(phase.split)
    cases = [Case.of(split.benchmark, items_by_id(split.gold)[one], text) for one in ids]
    add_verdicts(split, (Verdict(case, right, by) for case in cases))


def propose_pool(phase):
    return corrections.propose_verdicts(split=phase.split, pool=pool_of(phase.split), actor=None)


def publish_pending(phase):
    work()
    corrections.publish(version=fresh(phase.split).pending_gold, actor=None)


def publish_pool(phase):
    propose_pool(phase)
    publish_pending(phase)
    return fresh(phase)


def judged_contest(**fields):
    """A person accepts B for q8, and a model for q9. That gives Alpha 0.9, and leaves Beta at 0.8."""
    phase = contest(**fields)
    judge(phase, "B", "q8")
    judge(phase, "B", "q9", by="model:m")
    return publish_pool(phase)
