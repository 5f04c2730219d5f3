"""The types of a run's errors, and how often each was found."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest

from sciboard.accounts.models import Viewer
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.rules import can_view_gold
from sciboard.studies.models import Kind, Study
from sciboard.studies.rules import can_view_error_shares
from sciboard.submissions.answers import answers_to
from sciboard.submissions.models import Submission
from scoring.metric import rounded_text

#: The categories of the SciVQA overview paper (Borisova, Rauscher and Rehm, 2025).
DEFAULT_TYPES = [
    ["Visual attribute reasoning", "A colour, shape, size or position was misread or wrongly compared."],
    ["Text recognition and extraction", "A label or value was not copied as the figure or caption has it."],
    ["Numerical value formatting", "The precision, unit or range is not the one expected."],
    ["Incomplete list", "Only some of the expected entries or options are given."],
    ["Arithmetic reasoning", "A calculation went wrong."],
    ["Other", "None of these fits."],
]
#: Offered in every analysis, and left out of its chart.
NO_ERROR = "No error"
_EXAMPLES_OF_A_TYPE = 3


@dataclass(frozen=True)
class Example:
    item: ItemDisplay
    gold: tuple[str, ...]
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Bar:
    name: str
    percent: float
    #: These two are empty for a viewer who may not see the gold.
    count: float | None
    examples: list[Example]


@dataclass(frozen=True)
class Distribution:
    study: Study
    #: Largest first.
    bars: list[Bar]
    #: None for a viewer who may not see the gold.
    items: int | None
    no_errors: float | None


def label_weights(study: Study) -> dict[str, dict[str, float]]:
    """By type, then by item: the share of the item's people who gave it that type."""
    judged = list(study.judged.values_list("item_id", "judgment")) if study.kind == Kind.ERRORS else []
    people = Counter(item_id for item_id, _ in judged)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for item_id, judgment in judged:
        for name in judgment["types"]:
            weights[name][item_id] += 1 / people[item_id]
    return weights


def distribution_shown_to(viewer: Viewer, study: Study) -> Distribution | None:
    weights = label_weights(study)
    items, no_errors = len(set().union(*weights.values())), sum(weights[NO_ERROR].values())
    errors = len(set().union(*(weights[name] for name, _ in study.error_types)))
    if not (study.run and items and can_view_error_shares(viewer, study, errors)):
        return None
    counts = {name: sum(weights[name].values()) for name, _ in study.error_types}
    percents = {name: 100 * count / (sum(counts.values()) or 1) for name, count in counts.items()}
    names = sorted(counts, key=lambda name: -counts[name])
    if not can_view_gold(viewer, study.split):
        shares = [Bar(name, int(rounded_text(percents[name], 0)), None, []) for name in names]
        return Distribution(study, shares, None, None)
    examples = _examples(study, study.run, {name: weights[name] for name in names})
    bars = [Bar(name, percents[name], counts[name], examples[name]) for name in names]
    return Distribution(study, bars, items, no_errors)


def _examples(
    study: Study, run: Submission, weights: Mapping[str, Mapping[str, float]]
) -> dict[str, list[Example]]:
    """For each type, those on which most people agree."""
    chosen = {name: nlargest(_EXAMPLES_OF_A_TYPE, one, key=one.__getitem__) for name, one in weights.items()}
    items = [study.items[item_id] for item_id in set().union(*chosen.values())]
    examples = {
        item.id: Example(display, item.answers, answers_to(item.id, run))
        for item, display in zip(items, item_displays(study.split, items), strict=True)
    }
    return {name: [examples[item_id] for item_id in ids] for name, ids in chosen.items()}
