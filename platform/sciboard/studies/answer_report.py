"""What a study of answers says of each run, and of the rules and the model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sciboard.studies.answer_verdicts import current_gold_keys
from sciboard.studies.models import GatheredAnswer, GatheredRun, Study
from sciboard.submissions.models import Submission
from scoring.statistics.bootstrap import Interval
from scoring.statistics.prediction_powered import SampledItem, corrected_accuracy
from scoring.verdicts import JUDGED, Case, Pool, Verdict, with_judged_accuracy

#: By the number of each answer that was shown: people's verdict, or None while they have none.
_Shown = Mapping[int, bool | None]


class Progress(NamedTuple):
    """Of the distinct answers."""

    answers: int
    decided: int
    right: int
    #: Shown, and skipped, tied, or judged on gold that has since been corrected.
    open: int


class RunAccuracy(NamedTuple):
    run: Submission
    #: When the answers were gathered. In a random sample, by the model and the rules alone.
    at_start: float
    judged_items: int = 0
    accuracy: float | None = None
    #: Only from a random sample.
    interval: Interval | None = None


class AgreementWithPeople(NamedTuple):
    judge: str
    answers: int
    agreement: float
    wrongly_accepted: int
    wrongly_rejected: int


@dataclass(frozen=True)
class AnswerReport:
    study: Study
    progress: Progress
    #: Best first.
    runs: list[RunAccuracy]
    #: Only from a random sample.
    agreement: list[AgreementWithPeople]

    def table(self) -> list[tuple[RunAccuracy, str, str, str]]:
        """Each run, with its two accuracies and its interval as the benchmark writes them."""
        write = with_judged_accuracy(self.study.benchmark).metric_named(JUDGED).format
        return [
            (one, write(one.at_start), write(one.accuracy), " to ".join(map(write, one.interval or ())))
            for one in self.runs
        ]


def answer_report(study: Study) -> AnswerReport:
    seen = list(study.answers.filter(was_shown=True).defer("text"))
    keys = current_gold_keys(study, (one.item_id for one in seen))
    shown = _verdicts(study, seen, keys)
    accuracy_of = _estimated if study.is_random_sample else _with_verdicts
    runs = [accuracy_of(run, shown) for run in study.runs.select_related("submission__team")]
    counts = Counter(shown.values())
    # The rules and the model spoke of the gold as it was.
    comparable = [one for one in seen if study.is_random_sample and one.gold_key == keys[one.item_id]]
    return AnswerReport(
        study,
        Progress(study.answers.count(), counts[True] + counts[False], counts[True], counts[None]),
        sorted(runs, key=lambda one: (one.accuracy is None, -(one.accuracy or 0), -one.at_start)),
        _agreement(comparable, shown),
    )


def _verdicts(study: Study, seen: Sequence[GatheredAnswer], keys: Mapping[str, str]) -> _Shown:
    """This study's alone, since others were not drawn by its sample. A number stands in for each text."""
    judged = study.judged.values_list("item_id", "answer__number", "judgment")
    pool = Pool(
        Verdict(Case(item_id, judgment["gold_key"], str(number)), judgment["correct"])
        for item_id, number, judgment in judged
    )
    deciding = {
        one.number: pool.deciding(Case(one.item_id, keys[one.item_id], str(one.number))) for one in seen
    }
    return {number: verdict.is_correct if verdict else None for number, verdict in deciding.items()}


def _estimated(run: GatheredRun, shown: _Shown) -> RunAccuracy:
    sample = [
        SampledItem(
            automatic=sum(was_right for _, was_right in given) / repeats,
            least=sum(shown[number] is True for number, _ in given) / repeats,
            most=sum(shown[number] is not False for number, _ in given) / repeats,
        )
        for repeats, given in run.answers
        if all(number in shown for number, _ in given)
    ]
    at_start = run.right / run.items
    if found := corrected_accuracy(sample, accepted=run.right, answered=run.answered, items=run.items):
        return RunAccuracy(run.submission, at_start, found.judged, found.value, found.interval)
    return RunAccuracy(run.submission, at_start)


def _with_verdicts(run: GatheredRun, shown: _Shown) -> RunAccuracy:
    """Nothing follows for the other items, since these were picked."""
    changes = [
        [
            (said - was_right) / repeats
            for number, was_right in given
            if (said := shown.get(number)) is not None
        ]
        for repeats, given in run.answers
    ]
    right = run.right + sum(map(sum, changes))
    return RunAccuracy(run.submission, run.right / run.items, sum(map(bool, changes)), right / run.items)


def _agreement(answers: Sequence[GatheredAnswer], shown: _Shown) -> list[AgreementWithPeople]:
    verdicts: dict[str, list[tuple[bool | None, bool | None]]] = {
        "rules": [(one.is_accepted_by_rules, shown[one.number]) for one in answers],
        "model": [(one.is_accepted_by_model, shown[one.number]) for one in answers],
    }
    rows = (_compared(judge, pairs) for judge, pairs in verdicts.items())
    return list(filter(None, rows))


def _compared(judge: str, pairs: Sequence[tuple[bool | None, bool | None]]) -> AgreementWithPeople | None:
    """Each pair is the judge's verdict and people's."""
    counts = Counter(pair for pair in pairs if None not in pair)
    if not (total := counts.total()):
        return None
    agreed = counts[True, True] + counts[False, False]
    return AgreementWithPeople(judge, total, agreed / total, counts[True, False], counts[False, True])
