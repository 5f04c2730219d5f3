"""Which items of a drafted set go into its parts, and under which image names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from posixpath import splitext

from scoring.benchmark import Benchmark
from scoring.data import Gold, Item
from scoring.drafting.questions import has_question_types
from scoring.drafting.records import STATUS_FIELD, Status, is_placeholder
from scoring.errors import Problem, Refusal

_RANDOM_NAME = re.compile(r"[0-9a-f]{32}\.\w+")


@dataclass(frozen=True)
class Selection:
    gold: Gold
    #: What was left out, and what no person has confirmed.
    notes: tuple[str, ...]


def status_of(benchmark: Benchmark, item: Item) -> Status | None:
    """None unless it was drafted here. Another data set may have a field of that name."""
    value = item.fields.get(STATUS_FIELD)
    if not (has_question_types(benchmark) and value in list(Status)):
        return None
    return Status.WRITTEN if value == Status.UNWRITTEN and not is_placeholder(item) else Status(str(value))


def items_to_split(benchmark: Benchmark, gold: Gold, *, confirmed_only: bool) -> Selection:
    """Never a placeholder."""
    statuses = [status_of(benchmark, item) for item in gold.items]
    dropped = {Status.UNWRITTEN, Status.DRAFTED} if confirmed_only else {Status.UNWRITTEN}
    items = tuple(item for item, status in zip(gold.items, statuses, strict=True) if status not in dropped)
    if not items:
        raise Refusal(
            Problem("No item is left, as no person has confirmed or written any.", "Validate first.")
        )
    notes = []
    if unwritten := statuses.count(Status.UNWRITTEN):
        notes.append(f"Questions that nobody has written, left out: {unwritten:,}.")
    if unconfirmed := statuses.count(Status.DRAFTED):
        fate = "left out" if confirmed_only else "included"
        notes.append(f"Model-drafted items that no person has confirmed, {fate}: {unconfirmed:,}.")
    return Selection(Gold(items), tuple(notes))


def telling_image_names(benchmark: Benchmark, gold: Gold) -> set[str]:
    """Of drafted items, those that are not random: `sciboard draft` keeps the names of its files."""
    names = (str(item.fields.get("image_file")) for item in gold.items if status_of(benchmark, item))
    return {name for name in names if not _RANDOM_NAME.fullmatch(name)}


def with_image_names(gold: Gold, new_names: Mapping[str, str]) -> Gold:
    """A figure's id that repeats its file's name changes with it."""

    def renamed(item: Item) -> Item:
        if (old := str(item.fields.get("image_file"))) not in new_names:
            return item
        changes = {"image_file": new_names[old]}
        if item.fields.get("figure_id") in (old, splitext(old)[0], PurePosixPath(old).stem):
            changes["figure_id"] = PurePosixPath(new_names[old]).stem
        return replace(item, fields={**item.fields, **changes})

    return Gold(tuple(map(renamed, gold.items)))
