"""Gathering the distinct answers of a board's runs for people to judge."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Part
from sciboard.competitions.parts import positions_in
from sciboard.competitions.rules import shown_part
from sciboard.errors import Declined
from sciboard.studies.answer_orders import Standing, drawn_at_random, most_decisive_first, shuffled
from sciboard.studies.assignment import distribute
from sciboard.studies.choosing import figures_by_item, readings_by_figure
from sciboard.studies.models import Assignment, GatheredAnswer, GatheredRun, Study
from sciboard.submissions.models import Submission
from sciboard.submissions.selection import select_runs
from sciboard.submissions.stored import load_predictions
from sciboard.verdicts.answers import answers_of_counted_runs
from sciboard.verdicts.pool import pool_of
from scoring.benchmark import Progress
from scoring.verdicts import Case, GivenAnswer, Pool, undecided

MOST_ANSWERS = 20_000


@dataclass(frozen=True)
class Gathered:
    """Not saved yet."""

    part: Part
    answers: list[GatheredAnswer]
    runs: list[GatheredRun]


@dataclass(frozen=True)
class _Run:
    submission: Submission
    #: Both by item id. Blank answers are left out of the first, and counted in the second.
    answers: Mapping[str, Sequence[GivenAnswer]]
    repeats: Mapping[str, int]

    def right(self, pool: Pool) -> float:
        return sum(
            sum(_is_right(one, pool) for one in given) / self.repeats[item_id]
            for item_id, given in self.answers.items()
        )

    def among(self, cases: set[Case]) -> dict[str, list[GivenAnswer]]:
        return {
            item_id: found
            for item_id, given in self.answers.items()
            if (found := [one for one in given if one.case in cases])
        }


def check_can_gather(study: Study) -> None:
    if not select_runs(study.board_phase).counted:
        raise Declined(
            f"No team has a scored run on {study.board_phase} yet, so there are no answers to judge."
        )
    twins = Study.objects.filter(split=study.split, order=study.order, seed=study.seed)
    # A model is not asked what people have judged, so its verdicts would depend on the sample.
    if study.is_random_sample and twins.filter(assignments__judged_at__isnull=False).exists():
        raise Declined(f"People have judged the sample of seed {study.seed}. Choose another seed.")


def gather(study: Study, progress: Progress) -> Gathered:
    """It reads every run, so it belongs in a job."""
    part = shown_part(study.board_phase)
    positions = set(positions_in(part, study.board_phase, current_gold(study.split)))
    runs = list(_counted_runs(study, positions, progress))
    given = [one for run in runs for answers in run.answers.values() for one in answers]
    pool = pool_of(study.split)
    models = Pool(one for one in pool.verdicts if one.source == "model")
    if study.is_random_sample:
        pool, cases = models, {one.case for one in given}
        item_ids = drawn_at_random({case.item_id for case in cases}, study.seed)
    else:
        cases = set(undecided(given, pool))
        item_ids = most_decisive_first([_standing(run, pool, cases) for run in runs])
    numbers = _numbered(cases, item_ids[: study.sample_items])
    accepted = {one.case for one in given if one.is_accepted_by_rules}
    answers = [
        GatheredAnswer(
            study=study,
            number=number,
            is_accepted_by_rules=case in accepted,
            is_accepted_by_model=verdict.is_correct if (verdict := models.deciding(case)) else None,
            **case._asdict(),
        )
        for case, number in numbers.items()
    ]
    return Gathered(part, answers, [_gathered_run(study, run, pool, numbers, len(positions)) for run in runs])


def store(study: Study, gathered: Gathered) -> None:
    """And assign the answers. Call it under the competition's lock."""
    study.gold, study.part, study.pool_name = study.split.gold, gathered.part, secrets.token_hex(4)
    study.save(update_fields=["gold", "part", "pool_name"])
    GatheredRun.objects.bulk_create(gathered.runs, batch_size=20)
    answers = GatheredAnswer.objects.bulk_create(gathered.answers, batch_size=500)
    figure_of = figures_by_item(study.benchmark, current_gold(study.split))
    readings = readings_by_figure(study, list(dict.fromkeys(figure_of[one.item_id] for one in answers)))
    assignments = (
        Assignment(
            study=study, answer=one, item_id=one.item_id, figure=figure_of[one.item_id], reading=reading
        )
        for one in answers
        for reading in range(readings[figure_of[one.item_id]])
    )
    Assignment.objects.bulk_create(assignments, batch_size=500)
    distribute(study, study.active_people)


def _counted_runs(study: Study, positions: set[int], progress: Progress) -> Iterator[_Run]:
    for done, (submission, given) in enumerate(answers_of_counted_runs(study.split), 1):
        progress(f"Runs read: {done:,}", 0, 0)
        if submission.phase_id == study.phase_id:
            answers = defaultdict(list)
            for one in given:
                if one.position in positions:
                    answers[one.case.item_id].append(one)
            repeats = {item_id: len(texts) for item_id, texts in load_predictions(submission).answers.items()}
            yield _Run(submission, answers, repeats)


def _is_right(answer: GivenAnswer, pool: Pool) -> bool:
    verdict = pool.deciding(answer.case)
    return verdict.is_correct if verdict else answer.is_accepted_by_rules


def _standing(run: _Run, pool: Pool, cases: set[Case]) -> Standing:
    texts = {item_id: [one.case.text for one in given] for item_id, given in run.among(cases).items()}
    return Standing(run.right(pool), texts)


def _numbered(cases: set[Case], item_ids: Sequence[str]) -> dict[Case, int]:
    """Item by item, and within an item in an order that says nothing of the runs."""
    places = {item_id: place for place, item_id in enumerate(item_ids)}
    taken = shuffled(case for case in cases if case.item_id in places)
    if not taken:
        raise Declined("There is nothing to judge: every answer is blank, accepted by the rules or decided.")
    if len(taken) > MOST_ANSWERS:
        raise Declined(
            f"These items have {len(taken):,} distinct answers, and a study takes up to {MOST_ANSWERS:,}. "
            "Start one with fewer items."
        )
    return {case: number for number, case in enumerate(sorted(taken, key=lambda one: places[one.item_id]))}


def _gathered_run(
    study: Study, run: _Run, pool: Pool, numbers: Mapping[Case, int], items: int
) -> GatheredRun:
    return GatheredRun(
        study=study,
        submission=run.submission,
        items=items,
        answered=len(run.answers),
        right=run.right(pool),
        answers=[
            [run.repeats[item_id], [[numbers[one.case], _is_right(one, pool)] for one in given]]
            for item_id, given in run.among(set(numbers)).items()
        ],
    )
