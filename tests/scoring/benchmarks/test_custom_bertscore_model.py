import pytest

from scoring import Refusal, get_benchmark


def signature(**options):
    return get_benchmark("custom", options).signature


def test_the_default_has_the_signature_of_the_first_release():
    assert signature(metrics="bertscore") == (
        "benchmark:custom|grader:1|metrics:bertscore|model:roberta-large"
        "|revision:722cf37b1afa9454edce342e7895e588b6ff1d59|layer:17|idf:no|rescale:no|leading_space:yes"
        "|max_tokens:512"
    )


def test_the_signature_names_the_model_only_where_it_is_used():
    named = "model:xlm-roberta-base|revision:e73636d4f797dec63c3081bb6ed5c7b0bb3f2089|layer:9|"
    assert named in signature(metrics="bertscore", bertscore_model="xlm-roberta-base")
    assert signature(bertscore_model="xlm-roberta-base") == signature()


def test_another_model_is_refused_with_the_list():
    with pytest.raises(Refusal, match="Choose from roberta-large, bert-base-multilingual-cased"):
        signature(bertscore_model="gpt2")
