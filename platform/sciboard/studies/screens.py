"""In a validation, a screen is a figure with the questions on it that one person judges."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from sciboard.competitions.gold import CACHED_VERSIONS, current_version, load_gold
from sciboard.competitions.models import GoldVersion, Track
from sciboard.studies.choosing import figures_by_item
from sciboard.studies.models import Person, Study
from sciboard.web.caching import cached_by
from scoring import Item
from scoring.datasets import image_names

#: A benchmark's group may be of any size, but a form may not.
_MOST_QUESTIONS = 50


@dataclass(frozen=True)
class Screen:
    study_id: int
    assignment_ids: tuple[int, ...]
    is_trial: bool
    #: Empty until all of its questions are judged.
    judged_at: datetime | None

    def get_absolute_url(self) -> str:
        return reverse("study_figure", args=[self.study_id, self.assignment_ids[0]])


def screens_of(person: Person) -> list[Screen]:
    """In the order of work, so the trial's come first."""
    figures = figures_of(person.study)
    rows = person.assignments.order_by("-is_trial", "pk").values_list(
        "pk", "item_id", "is_trial", "judged_at"
    )
    groups = defaultdict(list)
    for pk, item_id, is_trial, judged_at in rows:
        groups[is_trial, figures[item_id][0].id].append((pk, judged_at))
    screens = []
    for (is_trial, _), group in groups.items():
        for start in range(0, len(group), _MOST_QUESTIONS):
            batch = group[start : start + _MOST_QUESTIONS]
            times = [at for _, at in batch if at]
            finished = max(times) if len(times) == len(batch) else None
            screens.append(Screen(person.study_id, tuple(pk for pk, _ in batch), is_trial, finished))
    return screens


def figure_items(study: Study, item_id: str) -> list[Item]:
    """All that the study's gold has on this item's figure, also those that the study did not take."""
    return figures_of(study)[item_id]


def figures_of(study: Study) -> dict[str, list[Item]]:
    """The same for every item id."""
    return _figures(study.gold or current_version(study.split), study.split.track)


@cached_by(
    lambda version, track: (version.items_file, track.pk, str(track.benchmark_options)), CACHED_VERSIONS
)
def _figures(version: GoldVersion, track: Track) -> dict[str, list[Item]]:
    """By each item's id. The two claims of a pair have an image each, and so a screen each."""
    gold = load_gold(version)
    figure_of = figures_by_item(track.benchmark, gold)
    groups = defaultdict(list)
    for item in gold.items:
        groups[figure_of[item.id], *image_names(track.benchmark, item)].append(item)
    return {item.id: group for group in groups.values() for item in group}
