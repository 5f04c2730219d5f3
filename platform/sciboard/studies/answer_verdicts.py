"""What a study of answers records as people work: the answers that they saw, and their verdicts."""

from collections.abc import Iterable, Mapping
from typing import Any

from sciboard.errors import Declined
from sciboard.studies.models import GatheredAnswer, Person, Study
from sciboard.verdicts.pool import add_verdicts, withdraw_verdict
from scoring.verdicts import Case, Verdict, gold_key


def current_gold_keys(study: Study, item_ids: Iterable[str]) -> dict[str, str]:
    return {item_id: gold_key(study.benchmark, study.items[item_id]) for item_id in set(item_ids)}


def note_shown(answer: GatheredAnswer, study: Study) -> None:
    """From now on the answer is in the sample, so that skipping the hard ones cannot bias an estimate."""
    if not (answer.was_shown or study.is_closed):
        study.answers.filter(pk=answer.pk).update(was_shown=True)


def void_judgments(person: Person) -> list[int]:
    """The keys of the assignments whose gold has been corrected since they were judged."""
    judged = person.assignments.exclude(judged_at=None).exclude(answer=None)
    rows = list(judged.values_list("pk", "item_id", "judgment"))
    keys = current_gold_keys(person.study, (item_id for _, item_id, _ in rows))
    return [pk for pk, item_id, judgment in rows if judgment["gold_key"] != keys[item_id]]


def pass_to_pool(
    answer: GatheredAnswer, person: Person, *, earlier: Mapping[str, Any], judgment: Mapping[str, Any]
) -> None:
    """The verdict takes the place of the person's earlier one. An empty judgment only withdraws that."""
    study = person.study
    note_shown(answer, study)
    by = f"person:{study.pool_name}-{person.number}"
    if earlier:
        withdraw_verdict(study.split, Case(answer.item_id, earlier["gold_key"], answer.text), by)
    if judgment:
        case = Case.of(study.benchmark, study.items[answer.item_id], answer.text)
        if case.gold_key != judgment["gold_key"]:
            raise Declined(
                "This item’s gold was corrected after you opened the page, so nothing was saved. "
                "Judge the answer by the gold that is shown now."
            )
        add_verdicts(study.split, [Verdict(case, judgment["correct"], by)])
