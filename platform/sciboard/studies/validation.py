"""What the people of a gold validation may edit, and how much of it they changed."""

from collections import defaultdict

from sciboard.studies.models import Study
from scoring import Benchmark, Item


def field_labels(benchmark: Benchmark) -> dict[str, str]:
    return {benchmark.question_field: "Question", benchmark.figure_type_field: "Figure type"}


def editable_fields(benchmark: Benchmark, item: Item) -> dict[str, str]:
    """The values of those that the item has as plain text."""
    return {
        name: value for name in field_labels(benchmark) if isinstance(value := item.fields.get(name), str)
    }


def changed_shares(study: Study) -> list[tuple[str, int, int]]:
    """For each thing that can be edited: the items in which somebody changed it, and the items checked."""
    benchmark = study.phase.benchmark
    labels = field_labels(benchmark)
    checked, changed = defaultdict(set), defaultdict(set)
    for item_id, judgment in study.judged.values_list("item_id", "judgment"):
        fields = editable_fields(benchmark, study.items[item_id])
        edits = {labels[name]: name in judgment["fields"] for name in fields} | {
            "Answer": judgment["answers"]
        }
        for label, is_changed in (edits | {"Anything": any(edits.values())}).items():
            checked[label].add(item_id)
            if is_changed:
                changed[label].add(item_id)
    return [(label, len(changed[label]), len(ids)) for label, ids in checked.items()]
