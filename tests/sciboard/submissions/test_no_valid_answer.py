"""A file that scores 0 whatever the gold is refused, and costs nothing."""

import io
import json

import pytest

from sciboard.organizing.moderation import upload_for_team
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_scored_reference
from scoring import Item, Predictions, Refusal, get_benchmark, score_files
from scoring.reading.completeness import no_valid_answer
from tests.support.builders import (
    api_url,
    client_of,
    gold_bytes,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    upload_of,
)

BLANK = prediction_bytes(0, wrong="")
INTEGER, CHOICE = {"answer_type": "integer"}, {"choices": ["red", "blue"]}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("benchmark", "answer"),
    [
        *((name, "A") for name in ("scivqa", "mathvista", "mathvista-boxed", "verisciqa", "custom")),
        ("sciclaimeval-task1", "Supported"),
        ("sciclaimeval-task2", "evidence_id_1"),
    ],
)
def test_the_untouched_template_is_refused(benchmark, answer):
    fields = get_benchmark(benchmark)
    shared = {fields.answer_field: answer, "question": "Which?", "claim": "It rises."}
    gold = [{fields.id_field: f"q{n}", **shared} for n in range(2)]
    phase = make_phase(benchmark=benchmark, gold=json.dumps(gold).encode())
    client = client_of(member_of(make_team(phase, "Alpha")))
    for address in (api_url(phase, "template.csv"), f"{phase.get_absolute_url()}template.csv"):
        template = io.BytesIO(client.get(address).getvalue())
        response = client.post(api_url(phase, "submissions"), {"file": template})
        assert response.status_code == 422
        assert f"'{fields.prediction_field}' is empty in every row" in response.json()["detail"]
    assert not Submission.objects.exists()


@pytest.mark.parametrize(
    ("benchmark", "options", "inputs", "are_responses", "invalid", "valid"),
    [
        ("scivqa", {}, {}, False, " ", "nonsense"),
        ("verisciqa", {}, {}, False, "E", "(d)"),
        ("sciclaimeval-task1", {}, {}, False, "unsure", "Refuted"),
        ("sciclaimeval-task2", {}, {}, False, "first", "evidence_id_2"),
        ("custom", {"metrics": "numeric_match"}, {}, False, "many", "7"),
        ("custom", {"metrics": "option_letters"}, {}, False, "red", "A,C"),
        ("custom", {"metrics": "numeric_match,exact_match"}, {}, False, "", "many"),
        ("mathvista", {}, INTEGER, False, "many", "7"),
        ("mathvista", {}, {}, False, "", "many"),
        ("mathvista", {}, INTEGER, True, "It is a chart.", "The answer is 7."),
        ("mathvista", {}, CHOICE, True, "I'm sorry, but I can't help with that.", "It is a chart."),
        ("mathvista-boxed", {}, INTEGER, True, "It is a chart.", r"\boxed{7}"),
        ("mathvista-boxed", {"rules": "1.14"}, CHOICE, True, "It is a chart.", "ANSWER: B"),
    ],
)
def test_one_valid_answer_is_enough(benchmark, options, inputs, are_responses, invalid, valid):
    def problem(last):
        predictions = Predictions({"1": (invalid,), "2": ("", last)}, are_responses=are_responses)
        items = [Item(one, (), inputs) for one in "12"]
        return no_valid_answer(get_benchmark(benchmark, options), predictions, items)

    assert problem(invalid).what.startswith("The file has no ")
    assert problem(valid) is None


@pytest.mark.django_db
def test_the_inputs_decide_and_never_the_form_of_hidden_gold():
    statuses = []
    for n, hidden in enumerate([{"answer": "7"}, {"answer": "red"}, {"answer": "7"} | INTEGER]):
        phase = make_phase(
            f"task{n}", benchmark="mathvista", gold=json.dumps([{"pid": "1"} | hidden]).encode()
        )
        client = client_of(member_of(make_team(phase, "Alpha")))
        file = io.BytesIO(b"pid,extraction\n1,many\n")
        statuses.append(client.post(api_url(phase, "check"), {"file": file}).status_code)
    assert statuses == [200, 200, 422]


@pytest.mark.django_db
def test_no_entrance_takes_it_for_a_team_but_it_can_be_scored():
    phase = make_phase()
    team = make_team(phase, "Alpha")
    file = io.BytesIO(prediction_bytes(0, wrong="E"))
    page = client_of(member_of(team)).post(f"{phase.get_absolute_url()}submit/", {"file": file})
    assert "is not one letter from A to D" in page.text
    with pytest.raises(Refusal, match="has no answer"):
        upload_for_team(team=team, phase=phase, upload=upload_of(BLANK))
    assert not Submission.objects.exists()

    assert add_scored_reference(
        phase=phase, name="Silent", kind="baseline", upload=upload_of(BLANK)
    ).submission
    scored = score_files("verisciqa", io.BytesIO(gold_bytes()), io.BytesIO(BLANK))
    assert scored.summary.metrics == {"accuracy": 0}
