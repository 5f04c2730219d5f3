import numpy as np
import pandas as pd
import pytest

from scoring import Limits, Refusal, read_gold, read_predictions, score_files
from tests.needs import shared_data
from tests.sample_files import Exact, as_file


def answers(frame, ids=("1", "2"), **options):
    return [answer for (answer,) in read_predictions(Exact(), frame, ids, **options).answers.values()]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"id": [1, 2], "prediction": ["A", "B"]}),
        pd.DataFrame({" ID": [2.0, np.nan, 1.0], "Prediction": ["B", None, "A"]}, index=[7, 8, 9]),
        pd.DataFrame({"id": [1, 2], "prediction": ["A", "B"]}).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame({"id": [1, 2], "prediction": ["A", "B"]}, dtype="category"),
        pd.DataFrame({"id": [1, 2], "prediction": ["A", "B"]}, index=["x", "y"]),
        pd.DataFrame({"id": [1, 2], "prediction": ["A", "B"]}).set_index("id", drop=False),
        pd.DataFrame({"prediction": ["A", "B"]}, index=pd.RangeIndex(1, 3, name="item_id")),
        pd.DataFrame({"prediction": ["B", "A"]}, index=["2", "1"]),
        pd.DataFrame({"run": 0, "id": [1, 2], "prediction": ["A", "B"]}).set_index(["run", "id"]),
    ],
)
def test_ids_wherever_pandas_holds_them(frame):
    before = frame.copy()
    assert answers(frame) == ["A", "B"]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["None", None], ["None", ""]),
        ([pd.NA, pd.NaT], ["", ""]),
        ([3, np.nan], ["3", ""]),
        ([3.5, np.nan], ["3.5", ""]),
        ([np.inf, np.nan], ["inf", ""]),
        ([3.0, 4.0], ["3.0", "4.0"]),
        ([0.1 + 0.2, 1e-20], ["0.30000000000000004", "1e-20"]),
        (np.array([0.1, 2.5], dtype=np.float32), ["0.1", "2.5"]),
        (pd.array([2**62 + 1, None], dtype="Int64"), ["4611686018427387905", ""]),
        ([np.True_, np.str_("a")], ["true", "a"]),
        ([np.array(["A", "C"]), np.array([2014, 2016])], ["A,C", "[2014, 2016]"]),
    ],
)
def test_values(values, texts):
    assert answers(pd.DataFrame({"id": [1, 2], "prediction": values})) == texts


def test_gold_holds_plain_values():
    frame = pd.DataFrame(
        {
            "item_id": [1.0, 2.0],
            "answer": [np.array(["red", "crimson"]), "blue"],
            "options": [{"A": np.array([np.int64(1)])}, "['x', 'y']"],
            "year": [2020, None],
        }
    )
    gold = read_gold(Exact(), frame)
    assert [(one.id, one.answers, one.fields) for one in gold.items] == [
        ("1", ("red", "crimson"), {"options": {"A": [1]}, "year": 2020}),
        ("2", ("blue",), {"options": ["x", "y"], "year": None}),
    ]
    assert gold.warnings == ("Lists, read as alternatives of which any one is right: 1 ('1').",)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame(), "no rows"),
        (pd.DataFrame({"prediction": ["A", "B"]}, index=[1, 2]), "No field holds the id"),
        (pd.DataFrame([[1, "A"], [2, "B"]]), "No field holds the prediction. The file has '0', '1'"),
        (pd.DataFrame([[1, "A", "B"]], columns=["id", "pred", "pred"]), "Two columns are named 'pred'"),
        (pd.DataFrame({"id": [1, 1], "pred": ["A", "B"]}), "row 2: The id '1' is repeated from row 1"),
        (pd.DataFrame({"id": [1, 2, 3], "pred": "A"}), "limit of 2 rows"),
    ],
)
def test_refusals_name_the_cause(frame, message):
    with pytest.raises(Refusal, match=message):
        answers(frame, limits=Limits(rows=2))


def test_real_tables_score_as_their_files_do():
    files = shared_data("mathvista/testmini.json"), shared_data("mathvista/output_bard.json")
    frames = (pd.read_json(file, orient="index", dtype=False) for file in files)
    result = score_files("mathvista", *frames)
    assert result.summary == score_files("mathvista", *files).summary
    assert result.summary.metrics == {"accuracy": 0.348}


def test_item_scores_as_a_frame():
    gold = as_file("id,answer\nq2,A\nq1,B\n")
    result = score_files("verisciqa", gold, pd.DataFrame({"id": ["q1", "q2"], "prediction": ["(b)", "C"]}))
    expected = {"id": ["q2", "q1"], "correct": [0, 1], "extracted": ["C", "B"]}
    assert result.to_frame().to_dict("list") == expected
    result = score_files("custom", gold, as_file({"q1": "B", "q2": "C"}))
    assert list(result.to_frame()) == ["id", "correct", "exact_match"]
