"""What the people of a gold validation may edit, and how much of it they changed."""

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
    import pandas as pd

    benchmark = study.phase.benchmark
    labels = field_labels(benchmark)
    judged = list(study.judged.values_list("item_id", "judgment"))
    rows = [
        {
            labels[name]: name in judgment["fields"]
            for name in editable_fields(benchmark, study.items[item_id])
        }
        | {"Answer": bool(judgment["answers"])}
        for item_id, judgment in judged
    ]
    edits = pd.DataFrame(rows, index=[item_id for item_id, _ in judged], dtype=float)
    by_item = edits.assign(Anything=edits.max(axis="columns")).groupby(level=0).max()
    return [(str(label), int(one.sum()), int(one.count())) for label, one in by_item.items() if one.count()]
