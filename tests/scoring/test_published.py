import pytest

from scoring import get_benchmark, score_files
from scoring.published import published_rows
from tests.needs import ROOT, shared_data


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("scivqa", "scivqa_test"),
        ("mathvista", "mathvista_testmini"),
        ("verisciqa", "verisciqa"),
        ("sciclaimeval-task1", "sciclaimeval_task1_dev"),
        ("sciclaimeval-task2", "sciclaimeval_task2_dev"),
    ],
)
def test_the_tables_are_the_reference_ones(name, source):
    expected = shared_data(f"published/{source}.csv").read_text()
    assert (ROOT / "scoring" / "published" / f"{name}.csv").read_text() == expected
    assert len(published_rows(name)) == len(expected.splitlines()) - 1


def test_a_row():
    human = published_rows("mathvista")[0]
    assert (human.name, human.kind, human.source) == ("Human", "human", "Lu et al. 2024, arXiv:2310.02255")
    assert human.values["MWP"] == 0.73


def test_a_benchmark_without_a_table():
    assert published_rows("mathvista-boxed") == []


def test_the_customary_columns_give_the_published_row_of_a_real_file():
    files = shared_data("mathvista/testmini.json"), shared_data("mathvista/output_random_guess.json")
    breakdowns = score_files("mathvista", *files).summary.breakdowns
    ours = {
        column.key: breakdowns[column.within[0]][column.within[1]]["metrics"]["accuracy"]
        for column in get_benchmark("mathvista").columns[1:]
    }
    published = next(row for row in published_rows("mathvista") if row.name == "Random guess")
    assert {"accuracy": 0.179, **ours} == pytest.approx(published.values, abs=5e-5)
