"""One test for each model, as loading it is most of the time."""

import weakref

import numpy as np
import pytest

from scoring import GradingContext, ModelUnavailable
from scoring.metrics.bertscore import MODELS, bert_scores, load_model, tuned
from tests.graded import grade, item
from tests.needs import lacking

PAIRS = [
    ("الخط الأحمر", "הקו האדום!"),
    ("Die ROTE Linie", "红线更高"),
    ("เส้นสีแดง", "लाल रेखा 😀"),
    ("[PAD] <pad> [SEP] </s>", "да"),
    ("", "да"),
    ("\u200b", "\u200b"),
    ("[SEP]", "</s>"),
    ("...", "..."),
]


@pytest.mark.model
@pytest.mark.parametrize("name", ["bert-base-multilingual-cased", "xlm-roberta-base"])
def test_it_agrees_with_bert_score(name, tmp_path):
    from bert_score.utils import model2layers, sent_encode

    from scoring.metrics.bertscore import reference

    model = MODELS[name]
    assert model.layer == model2layers[name]
    try:
        encoder = load_model(model=model)
    except ModelUnavailable as error:
        lacking(str(error))

    def table(pairs, **context):
        return np.column_stack(list(bert_scores(pairs, GradingContext(**context), model).values()))

    theirs = table(PAIRS, engine="reference")
    np.testing.assert_allclose(table(PAIRS, cache_dir=tmp_path), theirs, rtol=0, atol=1e-5, equal_nan=False)
    # These pairs are new, and their texts are cached.
    swapped = table([pair[::-1] for pair in PAIRS], cache_dir=tmp_path)
    np.testing.assert_allclose(swapped, theirs[:, [0, 2, 1]], rtol=0, atol=1e-5)

    overlong = "红线更高，蓝线更低。" * 100
    assert encoder.tokenize(overlong) == sent_encode(reference._loaded[name][1], overlong)
    assert len(encoder.tokenize(overlong)) == 512

    options = {"metrics": "bertscore", "bertscore_model": name}
    _, summary = grade("custom", [item("1", PAIRS[0][1])], {"1": PAIRS[0][0]}, options=options)
    assert summary.metrics == pytest.approx({"bertS.f1": theirs[0, 0]}, abs=1e-5)


def test_a_process_lets_go_of_one_model_before_it_loads_the_next(monkeypatch):
    alive, alive_at_loading = weakref.WeakSet(), []

    class Encoder:
        def __init__(self, model, *_):
            self.model = model
            alive_at_loading.append(len(alive))
            alive.add(self)

    monkeypatch.setattr("scoring.metrics.bertscore.encoder.Encoder", Encoder)
    monkeypatch.setattr(tuned, "fetch_model", lambda *_: None)
    monkeypatch.setattr(tuned, "_encoder", None)
    for name in ["roberta-large", "xlm-roberta-base", "xlm-roberta-base", "roberta-large"]:
        assert load_model(model=MODELS[name]).model.name == name
    assert alive_at_loading == [0, 0, 0]
