"""Replies as objects. The shapes follow OpenAI's API reference."""

import pytest

from scoring import get_benchmark
from tests.sample_files import answers, jsonl, read, refusal

CUSTOM = get_benchmark("custom")


def completion(content):
    message = {"role": "assistant", "content": content, "reasoning_content": "hm"}
    return {"id": "chatcmpl-1", "object": "chat.completion", "choices": [{"index": 0, "message": message}]}


def batch_line(body, status=200):
    response = body and {"status_code": status, "request_id": "r", "body": body}
    return {"id": "batch_req_1", "custom_id": "1", "response": response, "error": None}


RESPONSES_API = {
    "object": "response",
    "error": None,
    "output": [
        {"type": "reasoning", "summary": []},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "B"}]},
    ],
}


@pytest.mark.parametrize(
    "content",
    [
        jsonl([batch_line(completion("B"))]),
        jsonl([batch_line(RESPONSES_API)]),
        jsonl([batch_line({"object": "text_completion", "choices": [{"text": "B"}]})]),
        [
            {
                "id": 1,
                "response": completion(
                    [{"type": "thinking", "thinking": "A"}, {"type": "text", "text": "B"}]
                ),
            }
        ],
        [{"id": 1, "response": {"role": "assistant", "content": "B"}}],
        [completion("B") | {"custom_id": "1"}],
        {"1": completion("B")},
    ],
)
def test_the_text_is_read(content):
    assert answers(content, ["1"], CUSTOM) == ["B"]


@pytest.mark.parametrize(
    "line", [batch_line(None), batch_line({"error": {"message": "B"}}, 400), batch_line(completion(None))]
)
def test_a_failed_request_is_an_empty_answer(line):
    run = read(jsonl([line]), ["1"], CUSTOM)
    assert (run.answers, run.warnings) == ({"1": ("",)}, ("Empty answers, counted as wrong: 1 ('1').",))


@pytest.mark.parametrize(("wrap", "path"), [(dict, "response.KEY"), (lambda one: [one], "response.0.KEY")])
def test_another_object_is_refused_with_its_keys_and_the_way_out(wrap, path):
    content = [{"id": 1, "response": wrap({"letter": "B", "why": "It is"})}]
    message = refusal(content, ["1"], CUSTOM)
    assert "Its keys: 'letter', 'why'" in message and repr(path) in message
    assert answers(content, ["1"], CUSTOM, prediction_field=path.replace("KEY", "letter")) == ["B"]


def test_a_plugin_still_gets_the_json_text():
    run = read([{"id": 1, "prediction": {"x": 1}}], ["1"])
    assert run.answers == {"1": ('{"x": 1}',)} and "objects" in run.warnings[0]
