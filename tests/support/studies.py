"""Studies for tests, and their people at work."""

import json

from sciboard.studies.people import accept
from sciboard.studies.running import start_study
from sciboard.submissions.intake import submit
from tests.support.builders import client_of, fresh, make_organizer, make_team, make_user, upload_of, work


def figures_gold(figures=6):
    """VeriSciQA, with two questions on each figure. The right answer is always A."""
    records = (
        {"id": f"q{n}", "question": f"Question {n}?", "options": ["w", "x", "y", "z"], "answer": "A"}
        | {"image": f"{n // 2}.png", "figure_type": "bar" if n < figures else "pie"}
        for n in range(2 * figures)
    )
    return "\n".join(map(json.dumps, records)).encode()


def make_study(phase, kind, people=2, actor=None, **settings):
    """The study and its people, who have all joined. `people` is a number, or their accounts."""
    users = [make_user() for _ in range(people)] if isinstance(people, int) else people
    addresses = [user.email for user in users]
    study = start_study(
        phase=fresh(phase), kind=kind, title=kind, addresses=addresses, actor=actor, **settings
    )
    for person, user in zip(study.people.all(), users, strict=True):
        accept(person=person, user=user)
    return fresh(study), list(fresh(study).people.all())


def send_answers(phase, team, answers):
    """A scored run of a new team, with these answers to q0, q1 and so on."""
    rows = [{"id": f"q{n}", "prediction": text} for n, text in enumerate(answers)]
    run = submit(phase=fresh(phase), team=make_team(phase, team), upload=upload_of(json.dumps(rows).encode()))
    work()
    return run


def answer_study(phase, people=1, **settings):
    """With its answers gathered."""
    study, _ = make_study(phase, "answers", people, actor=make_organizer(phase), **settings)
    work()
    return fresh(study), list(fresh(study).people.all())


def save(assignment, client=None, **values):
    client = client or client_of(assignment.person.user)
    return client.post(assignment.get_absolute_url(), {"version": fresh(assignment).version, **values})


def judge_all(person, **values):
    client = client_of(person.user)
    for assignment in person.assignments.all():
        assert save(assignment, client, **values).status_code == 302


def held(person, field="item_id"):
    return set(person.assignments.values_list(field, flat=True))
