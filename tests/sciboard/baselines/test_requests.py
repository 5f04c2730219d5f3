import json
from pathlib import Path

import pytest
from PIL import Image

from tests.needs import shared_data
from tests.support.chat_server import says


def save(name, records):
    Path(name).write_text(json.dumps(records))


@pytest.mark.parametrize(
    ("kind", "mode", "size", "sent"),
    [
        ("JPEG", "CMYK", (5236, 3491), (2048, 1365)),
        ("MPO", "RGB", (300, 200), (300, 200)),
        ("PNG", "P", (187, 18), (187, 18)),
        ("WEBP", "RGBA", (300, 200), (300, 200)),
    ],
)
def test_images_are_converted_and_bounded(ask, server, kind, mode, size, sent):
    image = Image.new(mode, size)
    image.save("1.jpg", kind, **({"save_all": True, "append_images": [image]} if kind == "MPO" else {}))
    save("inputs.json", [{"pid": "1", "question": "How many?", "image": "images/1.jpg"}])
    ask("--images", ".", on="mathvista --inputs inputs.json")
    [received] = server.requests[0].images
    assert (received.size, received.mode) == (sent, "RGB")
    assert received.format in {"JPEG", "PNG"}


def test_both_pieces_of_evidence_go_in_order_and_nothing_that_reveals_the_label(ask, server):
    Image.new("RGB", (20, 10)).save("z_original.png")
    Image.new("RGB", (30, 10)).save("a_changed.png")
    evidence = {"evidence_id_1": "z_original.png", "evidence_id_2": "a_changed.png"}
    secrets = {"label": "evidence_id_1", "operation": "secret swap", "note": "secret note"}
    save("gold.json", [{"sample_id": "s", "claim": "It grows.", **evidence, **secrets}])
    ask("--images", ".", on="sciclaimeval-task2 --inputs gold.json")
    [request] = server.requests
    assert [image.width for image in request.images] == [20, 30]
    assert "It grows." in request.text
    assert not any(word in json.dumps(request.body) for word in ("secret", "original"))


def test_missing_and_damaged_images_are_found_before_the_first_request(ask, server):
    save("inputs.json", [{"question": "One?"}, {"question": "Two?", "image": "2.png"}])
    on = "verisciqa --inputs inputs.json"
    assert "2.png" in ask(on=on, status=1).stderr
    Path("2.png").write_text("no image")
    assert "2.png: This is not" in ask("--images", ".", on=on, status=1).stderr
    assert server.requests == []
    assert "1 of 2 items without their images" in ask("--allow-missing-images", on=on).stdout


@pytest.mark.parametrize("benchmark", ["mathvista", "mathvista-boxed"])
@pytest.mark.parametrize("output", ["run.csv", "run.json", "run.jsonl"])
def test_mathvista_responses_are_graded_whole(ask, run, server, benchmark, output):
    free = {"pid": "1", "question": "Far?", "answer_type": "float", "precision": 1, "answer": "1.2"}
    save("gold.json", [free, {"pid": "2", "question": "Which?", "choices": ["3", "5"], "answer": "5"}])
    server.script = {"Far?": [says('Half of 2.4, "so"\n\\boxed{1.2}')], "Which?": [says("Not 3.\nANSWER: B")]}
    ask("--output", output, on=f"{benchmark} --inputs gold.json")
    score = run(f"score {benchmark} --gold gold.json --predictions {output} --json")
    assert json.loads(score.stdout)["metrics"]["accuracy"] == 1


def test_scivqa_examples_never_come_from_the_split_being_answered(ask, server):
    items = json.loads(next(shared_data("scivqa").glob("validation_*.json")).read_text())
    asked = [item | {"answer": "secret"} for item in items[:20]]
    renamed = [item | {"instance_id": f"copy {n}"} for n, item in enumerate(asked)]
    save("test.json", asked)
    save("train.json", asked + renamed + items[20:100])
    on = "scivqa --inputs test.json --allow-missing-images --limit 10"
    assert "another split" in ask("--examples", "test.json", on=on, status=1).stderr
    ask("--examples", "train.json", on=on)
    assert len(server.requests) == 10
    for request in server.requests:
        assert request.body["messages"][0]["content"].count("\nAnswer: ") == 5
        assert "secret" not in json.dumps(request.body)
    assert "zero-shot" in ask("--output", "zero.csv", on=on).stdout
    assert "Answer: " not in server.requests[-1].body["messages"][0]["content"]
