import numpy as np
import pytest

from scoring import Gold, GradingContext, Item
from scoring.benchmarks.scivqa import SciVQA
from scoring.metrics.bertscore import bert_scores, sharing, tuned

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("bert_cache")]

PAIRS = [
    ("No", "Yes"),
    (" yes.\n", "Yes"),
    ("", "Yes"),
    ("τ", "τ"),
    ("</s>", "end token"),
    ("<pad> and <mask>", "<s>"),
    ("red line\nblue line", "准确率"),
    ("half a pair \ud83d", "😀"),
]


def table(pairs, **context):
    return np.column_stack(list(bert_scores(pairs, GradingContext(**context)).values()))


@pytest.fixture
def embedded(monkeypatch):
    """The token ids of each text that passes through the model."""
    from scoring.metrics.bertscore.encoder import Encoder

    seen, embed = [], Encoder.embed
    monkeypatch.setattr(
        Encoder, "embed", lambda self, texts: seen.extend(texts.values()) or embed(self, texts)
    )
    return seen


def test_the_tuned_engine_agrees_with_bert_score(capfd):
    np.testing.assert_allclose(table(PAIRS), table(PAIRS, engine="reference"), rtol=0, atol=1e-5)
    assert capfd.readouterr() == ("", "")


def test_scores_are_equal_to_the_last_bit_whatever_the_batch_and_the_cache(tmp_path):
    crowd = [(f"about {number} percent", "Yes") for number in range(19)]
    alone = table(PAIRS)
    table([("Yes", "No")], cache_dir=tmp_path)
    assert (table(crowd + PAIRS, cache_dir=tmp_path)[len(crowd) :] == alone).all()
    assert (table(PAIRS, cache_dir=tmp_path) == alone).all()


def test_gold_is_embedded_ahead_and_nothing_twice(tmp_path, embedded):
    SciVQA().prepare(Gold((Item("1", ("Yes", " Yes", ""), {}),)), GradingContext(cache_dir=tmp_path))
    assert embedded == [[0, 3216, 2]]
    table([("No", "Yes"), ("No ", "Yes")], cache_dir=tmp_path)
    table([("Yes", "No")], cache_dir=tmp_path)
    assert len(embedded) == 2


def test_work_in_batches_gives_the_same_scores_and_steady_progress(monkeypatch):
    pairs, done = PAIRS[:2], []
    whole = table(pairs)
    monkeypatch.setattr(tuned, "_BATCH_TOKENS", 1)

    assert (table(pairs, progress=lambda step, count, total: done.append(count / total)) == whole).all()
    assert done == sorted(done)
    assert done[-1] == 1
    assert len(set(done)) > 2


def test_a_wordy_runs_parts_give_the_same_bits_on_one_core(monkeypatch):
    pairs = [(f"about {number} percent of the bars", "Yes") for number in range(5)] + PAIRS[:2]
    whole, encoder = table(pairs), tuned.load_model()
    monkeypatch.setattr(sharing, "WORDY_TOKENS", 20)
    for name, value in {"pack_tokens": 8, "packs_at_once": 1, "_threads": 1}.items():
        monkeypatch.setattr(encoder, name, value)
    with pytest.raises(sharing.Wordy) as wordy:
        bert_scores(pairs, sharing.SharingContext())
    found = [
        sharing.rows_to_bytes(dict(zip(part, table(part).tolist(), strict=True)))
        for part in wordy.value.parts
    ]
    monkeypatch.setattr(encoder, "embed", None)
    together = bert_scores(pairs, sharing.SharingContext(found=sharing.rows_from_bytes(found)))
    assert len(found) == 3
    assert (np.column_stack(list(together.values())) == whole).all()
