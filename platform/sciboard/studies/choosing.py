"""Which items a study takes, and in which order they are shown."""

import hashlib
import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence

from sciboard.competitions.gold import current_gold, gold_key
from sciboard.competitions.models import Split
from sciboard.competitions.rules import shown_part
from sciboard.errors import Declined
from sciboard.studies.models import Assignment, Kind, Study
from sciboard.submissions.models import Submission
from sciboard.submissions.samples import scored_positions
from sciboard.submissions.status import current_evaluation
from sciboard.submissions.stored import load_item_scores
from sciboard.text import isolated
from sciboard.web.caching import cached_by
from scoring import Benchmark, Gold, Item
from scoring.datasets import image_names
from scoring.summary import categorize
from scoring.verdicts import correctness_in


@cached_by(lambda split, kind: (gold_key(split), kind), 64)
def filter_choices(split: Split, kind: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each breakdown's label, with the key and the label of each of its categories."""
    gold = current_gold(split)
    return [
        (
            one.label,
            [(f"{one.name}:{name}", f"{isolated(name)} ({len(items):,})") for name, items in found.items()],
        )
        for one in split.benchmark.breakdowns
        if not (one.reveals_gold and kind == Kind.HUMAN)
        and (found := categorize(one, gold, range(len(gold.items))))
    ]


def planned_assignments(study: Study) -> list[Assignment]:
    """Unsaved, and assigned to nobody."""
    benchmark, gold = study.benchmark, current_gold(study.split)
    figure_of = figures_by_item(benchmark, gold)
    candidates = _answered_wrongly(study.run, gold) if study.run else gold.items
    items = [item for item in candidates if _passes_filter(study, item)]
    if not items:
        raise Declined("No item matches. Widen the filter, or choose a run that has wrong answers.")
    drawn = sorted(
        {figure_of[item.id] for item in items}, key=lambda figure: sampling_key(study.seed, figure)
    )
    readings = readings_by_figure(study, drawn[: study.sample_figures])
    return [
        Assignment(study=study, item_id=item.id, figure=figure_of[item.id], reading=reading)
        for item in _shuffled(benchmark, items, figure_of)
        for reading in range(readings.get(figure_of[item.id], 0))
    ]


def trial_items(study: Study) -> list[tuple[str, str]]:
    """Each one's id and figure. They are in the main round too, or nobody's judgment of them would count."""
    items = list(study.main_round.filter(reading=0).values_list("item_id", "figure"))
    # Another draw than that of the overlap, whose people should not have seen its figures before.
    drawn = sorted({figure for _, figure in items}, key=lambda one: sampling_key(study.seed, f"trial:{one}"))
    figures = set(drawn[: study.trial_figures])
    return [(item_id, figure) for item_id, figure in items if figure in figures]


def readings_by_figure(study: Study, figures: Sequence[str]) -> dict[str, int]:
    """How many people judge each. The first ones overlap."""
    shared = math.ceil(len(figures) * study.overlap_percent / 100)
    return dict.fromkeys(figures, 1) | dict.fromkeys(figures[:shared], study.overlap_people)


def figures_by_item(benchmark: Benchmark, gold: Gold) -> dict[str, str]:
    """The benchmark's own unit, or else the image of an item that stands alone."""
    units = benchmark.units(gold)
    sizes = Counter(units)
    return {
        item.id: unit if sizes[unit] > 1 else " ".join(image_names(benchmark, item)) or unit
        for item, unit in zip(gold.items, units, strict=True)
    }


def _answered_wrongly(run: Submission, gold: Gold) -> list[Item]:
    """Within the part that organizers may see, since the number of mistakes is a score."""
    phase, evaluation = run.phase, current_evaluation(run)
    if not evaluation or (evaluation.status, evaluation.gold_id) != ("scored", phase.split.gold_id):
        raise Declined("The run is not scored yet. Assign the items once it is on the leaderboard.")
    right = correctness_in(load_item_scores(evaluation), phase.benchmark)
    return [gold.items[at] for at in scored_positions(run, shown_part(phase), gold) if right[at] < 1]


def _passes_filter(study: Study, item: Item) -> bool:
    """It is in one of the chosen categories of every breakdown that has any."""
    return all(
        any(f"{breakdown.name}:{name}" in study.categories for name in breakdown.categories(item))
        for breakdown in study.benchmark.breakdowns
        if any(key.startswith(f"{breakdown.name}:") for key in study.categories)
    )


def _shuffled(benchmark: Benchmark, items: list[Item], figure_of: dict[str, str]) -> list[Item]:
    """File order can leak answers. Questions on one image stay together; paired claims are split."""
    sort_keys: dict[object, int] = defaultdict(lambda: secrets.randbits(64))
    return sorted(
        items,
        key=lambda item: (sort_keys[figure_of[item.id], *image_names(benchmark, item)], sort_keys[item.id]),
    )


def sampling_key(seed: int, name: str) -> bytes:
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()
