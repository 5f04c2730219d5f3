import numpy as np
import pytest

from scoring import ItemScores


@pytest.mark.parametrize("extracted", [None, ("τ", "\ud800")])
def test_stored_scores_come_back_exactly(extracted):
    columns = {"correct": [1 / 3, 0.0], "rouge1.f1": [0.1, 1.0]}
    scores = ItemScores(
        {name: np.array(values) for name, values in columns.items()}, extracted, ("Odd.",), "rules"
    )
    restored = ItemScores.from_bytes(scores.to_bytes())
    assert {name: list(values) for name, values in restored.columns.items()} == columns
    assert (restored.extracted, restored.warnings, restored.method) == (extracted, ("Odd.",), "rules")
