import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from sciboard.cli import main
from scoring import get_benchmark, read_gold
from tests.support.site import Site

HALVES = "--parts a=50,b=50 --output out"
QUESTIONS = [
    {"instance_id": f"q{n}", "figure_id": f"f{n // 2}", "answer": "['A']", "answer_options": [{"A": "x"}]}
    for n in range(8)
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold").write_text(json.dumps(QUESTIONS))
    return lambda command: CliRunner().invoke(main, command.split(), catch_exceptions=False)


def written(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def records():
    return [record for content in written().values() for record in json.loads(content)]


def test_records_keep_their_own_fields_and_values(run):
    lines = [
        f'{{"Key": {n}, "label": {answer}, "Extra": {{"p": 0.50, "q": [null, true, 1e3, "\\u00e9\\ud800"]}}}}'
        for n, answer in enumerate(["5", "2.50", '["x"]', '" y "'])
    ]
    Path("gold").write_text("\n".join(lines))
    options = "--option id=key --option answer=label"
    assert run(f"split custom --gold gold {HALVES} {options}").exit_code == 0
    found = [
        line.rstrip(",") for content in written().values() for line in content.decode().splitlines()[1:-1]
    ]
    assert sorted(found) == lines
    Path("run").write_text("key,prediction\n0,5\n1,2.50\n2,x\n3,y\n")
    report = json.loads(run(f"score custom --gold out/a.json --predictions run --json {options}").stdout)
    assert (report["items"], report["metrics"]["exact_match"]) == (2, 1)


@pytest.mark.parametrize("writer", ["to_csv", "to_parquet", "to_excel"])
def test_the_parts_of_a_table_are_read_as_the_same_items(run, writer):
    getattr(pd.DataFrame(QUESTIONS), writer)("gold.xlsx")
    assert run(f"split scivqa --gold gold.xlsx {HALVES}").exit_code == 0
    assert sorted(records(), key=lambda record: record["instance_id"]) == QUESTIONS


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('{"0": "w", "1": "x", "2": "y", "3": "z"}', {}),
        ('[{"answer": "w"}, {"answer": "x"}, {"answer": "y"}, {"answer": "z"}]', {}),
        ("w\nx\ny\nz\n", {"lines": "true"}),
    ],
)
def test_a_record_without_an_id_gets_the_one_that_it_had_in_the_whole(run, content, options):
    Path("gold").write_text(content)
    run(f"split custom --gold gold {HALVES} {' '.join(f'--option {k}={v}' for k, v in options.items())}")
    golds = [read_gold(get_benchmark("custom", options), f"out/{name}.json") for name in "ab"]
    assert {item.id: item.answers[0] for gold in golds for item in gold.items} == dict(
        zip("0123", "wxyz", strict=True)
    )
    assert [gold.warnings for gold in golds] == [(), ()]


def test_another_process_writes_the_same_bytes_and_another_seed_does_not(run, tmp_path):
    command = "split scivqa --gold gold --parts a=50,b=50"
    run(f"{command} --seed 7 --output out")
    run(f"{command} --seed 8 --output other")
    Site(tmp_path, PYTHONHASHSEED="5").run(*command.split(), "--seed", 7, "--output", "again")
    assert written() == written("again") != written("other")


def test_no_file_is_lost(run):
    command = f"split scivqa --gold gold {HALVES}"
    run(command)
    assert run(command).exit_code == 0
    Path("out/a.json").unlink()
    before = written()
    refused = run(f"{command} --seed 1")
    assert (refused.exit_code, written()) == (1, before) and "--overwrite" in refused.stderr
    refused = run(f"split scivqa --gold out/b.json {HALVES} --overwrite")
    assert (refused.exit_code, written()) == (1, before) and "the gold itself" in refused.stderr
    assert run(f"{command} --seed 1 --overwrite").exit_code == 0 and len(records()) == 8


def test_bad_parts_are_wrong_usage(run):
    result = run("split scivqa --gold gold --parts a=50,b=40 --output out")
    assert result.exit_code == 2 and "add up to 90%" in result.stderr and not Path("out").exists()


def test_placeholders_are_left_out_and_unconfirmed_items_on_request(run):
    statuses = ["unwritten", "model-drafted", "confirmed", "edited"] * 2
    gold = [q | {"status": s} for q, s in zip(QUESTIONS, statuses, strict=True)]
    Path("gold").write_text(json.dumps([one | {"answer": ""} if one in gold[::4] else one for one in gold]))
    assert "no person has confirmed, included: 2" in run(f"split scivqa --gold gold {HALVES}").stderr
    assert {record["status"] for record in records()} == {"model-drafted", "confirmed", "edited"}
    run(f"split scivqa --gold gold {HALVES} --confirmed-only --overwrite")
    assert {record["status"] for record in records()} == {"confirmed", "edited"}


def test_a_placeholder_that_a_person_has_filled_in_is_kept(run):
    Path("gold").write_text(json.dumps([one | {"status": "unwritten"} for one in QUESTIONS]))
    assert run(f"split scivqa --gold gold {HALVES} --confirmed-only").exit_code == 0
    assert len(records()) == len(QUESTIONS)
