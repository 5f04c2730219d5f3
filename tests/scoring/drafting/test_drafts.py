import json
from types import SimpleNamespace

import pytest

from scoring.drafting.drafts import Draft
from scoring.drafting.figures import Figure
from scoring.drafting.items import drafted_items
from scoring.drafting.prompt import DEFAULT_FIGURE_TYPES, PARTS, drafting_prompt, response_format
from tests.support.drafting import valid_draft

VALID = valid_draft(SimpleNamespace(text="Sample figure 1"))
JSON = json.dumps(VALID, indent=1)


def taken(reply, figure=None):
    draft = Draft(figure or Figure("a.png", {}), "0")
    draft.take(reply, DEFAULT_FIGURE_TYPES)
    return draft


@pytest.mark.parametrize(
    "reply",
    [
        f'Sure {{as asked}}:\n```json\n{JSON}\n```\nI chose the "figure_type": carefully.',
        f'<think>{{"figure_type": "tree"}}</think>{JSON}',
        json.dumps([{"result": VALID}]),
        JSON[:-2] + ",\n}",
    ],
)
def test_what_surrounds_a_draft_does_no_harm(reply):
    assert taken(reply) == taken(JSON)
    assert (taken(reply).lacking, taken(reply).figure_type) == ({}, "bar chart")


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot see an image.",
        '"open_visual": ' + "[" * 100_000,
        json.dumps(dict.fromkeys(PARTS)),
        json.dumps(response_format(PARTS, DEFAULT_FIGURE_TYPES)),
        drafting_prompt("Loss", DEFAULT_FIGURE_TYPES, dict.fromkeys(PARTS, ""), [], 1).text,
    ],
)
def test_garbage_and_echoes_fill_nothing(reply):
    assert list(taken(reply).lacking) == list(PARTS)


@pytest.mark.parametrize(
    ("part", "given", "answer", "options"),
    [
        ("open_visual", '"answer": 0.50', "0.50", ()),
        ("open_visual", '"answer": "a\\u0000\\ud800"', "a\ufffd", ()),
        ("binary_visual", '"answer": false', "No", ()),
        ("multiple_choice_visual", '"answer": ["c", "A", "A"], "options": [1, 2, 3, 4]', "A,C", "1234"),
        ("multiple_choice_visual", '"answer": "B", "options": ["A) w", "B) x", "C) y", "D) z"]', "B", "wxyz"),
        ("multiple_choice_visual", '"answer": "B", "options": {"B": 2, "A": 1, "C": 3, "D": 4}', "B", "1234"),
        (
            "multiple_choice_visual",
            '"answer": "B", "options": [{"A":1},{"B":2},{"C":3},{"D":4}]',
            "B",
            "1234",
        ),
        ("multiple_choice_visual", '"answer": [4, "(B) 2"], "options": [1, 2, 3, 4]', "B,D", "1234"),
        ("multiple_choice_visual", '"answer": "A", "options": ["D", "C", "B", "A"]', "A", "DCBA"),
    ],
)
def test_answers_are_taken_as_models_spell_them(part, given, answer, options):
    [question] = taken(f'{{"{part}": {{"question": "Which?", {given}}}}}').questions.values()
    assert (question.answers, question.options) == ((answer,), tuple(options))


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("figure_type", "heat map"),
        ("number_of_subfigures", -2),
        ("number_of_subfigures", 2.5),
        ("number_of_subfigures", 101),
        ("open_visual", {"question": "Which?" * 200, "answer": "3"}),
        ("open_visual", {"question": "Which?", "answer": {"value": 3}}),
        ("multiple_choice_visual", {"question": "Which?", "answer": ["A"], "options": list("vwxyz")}),
        ("multiple_choice_visual", {"question": "Which?", "answer": "A) 2", "options": list("1234")}),
        ("unanswerable", "Not applicable"),
    ],
)
def test_a_broken_part_leaves_the_others(part, value):
    assert list(taken(json.dumps(VALID | {part: value})).lacking) == [part]


def test_the_unanswerable_question_may_be_a_bare_text():
    assert taken(json.dumps(VALID | {"unanswerable": VALID["unanswerable"]["question"]})) == taken(JSON)


def test_the_schema_keeps_to_strict_mode():
    def check(schema):
        common = {"type", "description", "title", "enum", "minimum", "maximum", "minItems", "maxItems"}
        assert schema.keys() <= common | {"items", "properties", "required", "additionalProperties"}
        if schema["type"] == "object":
            assert (schema["required"], schema["additionalProperties"]) == ([*schema["properties"]], False)
        for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            check(inner)

    asked = response_format(PARTS, ("map", "other"))["json_schema"]
    check(asked["schema"])
    assert asked["strict"] and asked["schema"]["properties"]["figure_type"]["enum"] == ["map", "other"]


def test_two_images_never_share_a_figure_id():
    figures = [Figure(name, {"figure_id": "Figure 1"}) for name in ("a.png", "b.png")] + [Figure("c.png", {})]
    items = drafted_items([taken(JSON, figure) for figure in figures], "sample-model", "secret")
    assert {item.fields["figure_id"] for item in items} == {"a.png", "b.png", "c"}
