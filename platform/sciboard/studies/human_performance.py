"""From people's answers to a human row, and each person's share of it."""

import io
import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.gold import current_gold
from sciboard.competitions.rules import shown_part
from sciboard.errors import Declined
from sciboard.studies.models import Study
from sciboard.submissions.intake import Upload
from sciboard.submissions.models import ReferenceRow, RespondentScore
from sciboard.submissions.references import add_scored_reference, remove_row
from sciboard.submissions.scheduling import locked
from sciboard.submissions.status import current_evaluation
from scoring import Benchmark

ABSTENTIONS = {"unanswerable": "Cannot be answered", "unknown": "I don’t know"}

#: By a person's number, then by item id.
Answers = dict[int, dict[str, str]]


@transaction.atomic
def publish_row(*, study: Study, name: str, actor: User | None) -> ReferenceRow:
    """Replaces the study's earlier row. Unless every item is answered, it is scored as a sample."""
    answers = _answers_to_finished_figures(study)
    answered = set().union(*answers.values())
    if not answered:
        raise Declined("Nobody has answered all the questions of a figure yet.")
    locked(study.split)
    study.refresh_from_db(fields=["row"])
    if study.standing_row:
        remove_row(row=study.standing_row, actor=actor)
    content = io.BytesIO(_prediction_file(study.benchmark, answers))
    people = "1 person" if len(answers) == 1 else f"{len(answers)} people"
    is_sample = len(answered) < len(current_gold(study.split).ids)
    study.row = row = add_scored_reference(
        phase=study.board_phase,
        name=name,
        kind=ReferenceRow.Kind.HUMAN,
        upload=Upload(content=content, file_name="human-answers.jsonl", by=actor),
        source=f"{'A sample of the' if is_sample else 'All'} items, answered by {people} in a study.",
        is_sample=is_sample,
    )
    for person in study.people.filter(number__in=answers):
        row.respondents.create(name=person.alias, answers=answers[person.number])
    study.save(update_fields=["row"])
    return row


def scores_by_person(row: ReferenceRow) -> list[RespondentScore]:
    """Empty until the row is scored."""
    scores = RespondentScore.objects.filter(
        evaluation=current_evaluation(row.submission) if row.submission else None,
        evaluation__job__state="done",
        part=shown_part(row.phase),
    )
    return list(scores.select_related("respondent").defer("respondent__answers").order_by("respondent"))


def _answers_to_finished_figures(study: Study) -> Answers:
    """Half a figure would skew the mix of question types, and half a pair would count as wrong."""
    unfinished = set(study.assignments.filter(judged_at=None).values_list("figure", "reading"))
    current = set(current_gold(study.split).ids)
    answers: Answers = defaultdict(dict)
    for number, item_id, figure, reading, judgment in study.judged.values_list(
        "person__number", "item_id", "figure", "reading", "judgment"
    ):
        if (figure, reading) not in unfinished and item_id in current:
            answers[number][item_id] = _prediction(study.benchmark, judgment)
    return answers


def _prediction(benchmark: Benchmark, judgment: Mapping[str, Any]) -> str:
    if abstention := judgment.get("abstention"):
        return benchmark.unknown if abstention == "unknown" else benchmark.unanswerable
    return benchmark.as_prediction(judgment["answer"])


def _prediction_file(benchmark: Benchmark, answers: Answers) -> bytes:
    """Each person's answer is marked as one repeat in EvalScope's way, which the reader averages."""
    rows = (
        {benchmark.id_field: item_id, benchmark.prediction_field: text}
        | {"index": number, "sample_score": {"group_id": item_id}}
        for number, own in answers.items()
        for item_id, text in own.items()
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()
