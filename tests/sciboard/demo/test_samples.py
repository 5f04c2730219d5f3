"""Gold is checked against what matplotlib was told to draw, and never against the generator's own numbers."""

import colorsys
import json
import os
import re
import subprocess
import sys
from functools import cache
from statistics import mean

import pytest
from matplotlib.colors import to_rgb

import scoring
from sciboard.demo.samples import SAMPLE_BENCHMARKS, drawing, write_sample
from scoring.datasets import image_names, inspect_gold, open_images
from scoring.metrics import bertscore
from tests.graded import stand_in_for_bertscore
from tests.needs import lacking

pytestmark = pytest.mark.slow
HUES = {"red": 355, "orange": 30, "green": 135, "blue": 215, "purple": 270}


@pytest.fixture(scope="module")
def charts_by_path():
    return {}


@pytest.fixture(scope="module")
def samples(tmp_path_factory, charts_by_path):
    save = drawing.save

    def recording_save(chart, path):
        charts_by_path[path] = chart
        save(chart, path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "save", recording_save)
        return {name: write_sample(name, tmp_path_factory.mktemp(name)) for name in SAMPLE_BENCHMARKS}


def colour_name(colour):
    hue = 360 * colorsys.rgb_to_hsv(*to_rgb(colour))[0]
    (name,) = (name for name, usual in HUES.items() if abs(hue - usual) < 15)
    return name


@cache
def plotted(chart):
    """The value of each label, and of each colour, from the geometry of the marks."""
    figure = drawing.draw(chart)
    assert any("SAMPLE" in text.get_text() for text in figure.texts)
    (axes,) = figure.axes
    if axes.tables:
        texts = [cell.get_text().get_text() for cell in axes.tables[0].get_celld().values()][2:]
        return dict(zip(texts[::2], map(int, texts[1::2]), strict=True)), {}
    labels = [text.get_text().rpartition(" ")[0] for text in axes.texts]
    if axes.containers:
        upright = axes.containers[0].orientation == "vertical"
        labels = [tick.get_text() for tick in (axes.get_xticklabels() if upright else axes.get_yticklabels())]
        marks = [(bar.get_height() if upright else bar.get_width(), bar.get_fc()) for bar in axes.patches]
    elif axes.lines:
        marks = [(line.get_ydata()[-1], line.get_color()) for line in axes.lines]
    elif axes.collections:
        marks = list(zip(axes.collections[0].get_offsets()[:, 1], axes.collections[0].get_fc(), strict=True))
    else:
        marks = [((wedge.theta2 - wedge.theta1) / 3.6, wedge.get_fc()) for wedge in axes.patches]
    values = [round(value) for value, _ in marks]
    assert values == [int(re.search(r"\d+", text.get_text())[0]) for text in axes.texts]
    assert len(set(values)) == len(values)
    colours = [colour_name(colour) for _, colour in marks]
    return dict(zip(labels, values, strict=True)), dict(zip(colours, values, strict=True))


def solve(question, chart):
    of, of_colour = plotted(chart)
    ranked = sorted(of, key=of.get)
    rules = {
        r"standard deviation|How many measurements": lambda: (
            "It is not possible to answer this question based only on the provided data."
        ),
        r"does the (\w+) \w+ show\?": of_colour.get,
        r"of (\w+) exceed that of (\w+)": lambda high, low: of[high] - of[low],
        r"Does the (\w+) .* higher .* than the (\w+)": lambda a, b: of_colour[a] > of_colour[b],
        r"^Is .* of (\w+) above (\d+)%": lambda label, limit: of[label] > int(limit),
        r"What colour .* highest": lambda: max(of_colour, key=of_colour.get).capitalize(),
        r"Which .* lowest": lambda: ranked[0],
        r"Which .* second highest": lambda: ranked[-2],
        r"how many .* above (\d+)%": lambda limit: sum(value > int(limit) for value in of.values()),
        r"the mean": lambda: round(float(mean(of.values())), 1),
        r"sector for (\w+)": lambda label: round(360 * of[label] / sum(of.values()), 1),
        r"What is the .* of (\w+)\?": lambda label: f"{of[label]}%",
    }
    answer = next(
        rule(*found.groups()) for text, rule in rules.items() if (found := re.search(text, question))
    )
    return ("Yes" if answer else "No") if isinstance(answer, bool) else str(answer)


def supports(chart, record):
    of, _ = plotted(chart)
    winner, loser = re.fullmatch(r"(\w+) has a higher .* than (.*)\.", record["claim"]).groups()
    if record["use_context"] == "yes":
        loser = re.fullmatch(rf"We take (\w+) as {loser}\.", record["context"])[1]
    return of[winner] > of[loser]


@pytest.fixture
def rows(samples, charts_by_path):
    """Each gold record of a sample, with the charts that the given fields name."""

    def read(name, *image_fields):
        sample = samples[name]
        text = sample.gold.read_text()
        records = list(map(json.loads, text.splitlines())) if name == "verisciqa" else json.loads(text)
        assert len(records) >= 40
        for record in records.values() if isinstance(records, dict) else records:
            yield record, *(charts_by_path[sample.images / record[field]] for field in image_fields)

    return read


def test_scivqa_answers_follow_from_the_charts(rows):
    kinds = []
    for record, chart in rows("scivqa", "image_file"):
        options = {letter: text for option in record["answer_options"] for letter, text in option.items()}
        assert options.get(record["answer"], record["answer"]) == solve(record["question"], chart)
        kinds.append((record["figure_id"], record["qa_pair_type"]))
    assert (len(kinds), len(set(kinds)), len({kind for _, kind in kinds})) == (36 * 7, 36 * 7, 7)


@pytest.mark.parametrize("name", ["mathvista", "mathvista-boxed"])
def test_mathvista_answers_follow_from_the_charts(rows, name):
    for record, chart in rows(name, "image"):
        assert record["answer"] == solve(record["question"], chart)


def test_verisciqa_answers_follow_from_the_charts(rows):
    for record, chart in rows("verisciqa", "image"):
        assert record["options"]["ABCD".index(record["answer"])] == solve(record["question"], chart)


def test_claims_follow_from_their_evidence(rows):
    for record, chart in rows("sciclaimeval-task1", "evi_path"):
        assert record["label"] == ("Supported" if supports(chart, record) else "Refuted")
    for record, *charts in rows("sciclaimeval-task2", "evidence_id_1", "evidence_id_2"):
        supporting = [
            f"evidence_id_{n}" for n, chart in enumerate(charts, start=1) if supports(chart, record)
        ]
        assert supporting == [record["label"]]


@pytest.mark.parametrize("name", SAMPLE_BENCHMARKS)
def test_the_gold_loads_without_a_warning(samples, name):
    benchmark = scoring.get_benchmark(name)
    gold = scoring.read_gold(benchmark, samples[name].gold)
    assert [*gold.warnings, *inspect_gold(benchmark, gold)] == []
    names = {image for item in gold.items for image in image_names(benchmark, item)}
    with open_images(samples[name].images, names=names) as images:
        assert {images.read(image).width for image in names} == {800}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.model] * (name == "scivqa")) for name in SAMPLE_BENCHMARKS]
)
def test_the_upload_lands_second_among_teams_that_differ(samples, name, tmp_path):
    benchmark, sample = scoring.get_benchmark(name), samples[name]
    gold = scoring.read_gold(benchmark, sample.gold)

    def score(path):
        predictions = scoring.read_predictions(benchmark, path, gold.ids)
        try:
            scores = benchmark.grade(gold, predictions, scoring.GradingContext(cache_dir=tmp_path))
        except scoring.ModelUnavailable as error:
            lacking(str(error))
        assert [*predictions.warnings, *scores.warnings] == []
        summary = scoring.summarize(benchmark, gold, scores)
        assert summary.breakdowns
        return summary.metrics[benchmark.primary]

    first, second, *_, last = sorted(map(score, sample.teams.values()), reverse=True)
    references = {kind: score(path) for kind, path in sample.references.values()}
    assert 1 > references["human"] > first > score(sample.upload) > second > last > 0
    assert references["baseline"] < second


def test_the_wordy_team_is_the_most_accurate_and_overlaps_least(samples, monkeypatch):
    monkeypatch.setattr(bertscore, "bert_scores", stand_in_for_bertscore)
    sample = samples["scivqa"]
    metrics = {
        name: scoring.score_files("scivqa", sample.gold, path).summary.metrics
        for name, path in sample.teams.items()
    }
    wordy = metrics.pop("Sample team F (wordy)")
    assert wordy["answer_accuracy"] == pytest.approx(232 / 252)
    assert all(one["answer_accuracy"] < wordy["answer_accuracy"] for one in metrics.values())
    assert all(one["rouge1.f1"] > wordy["rouge1.f1"] for one in metrics.values())


def test_another_process_writes_the_same_files(samples, tmp_path):
    script = (
        "import sys, pathlib\n"
        "from sciboard.demo.samples import SAMPLE_BENCHMARKS, drawing, write_sample\n"
        "drawing.save = lambda chart, path: path.parent.mkdir(parents=True, exist_ok=True)\n"
        "for name in SAMPLE_BENCHMARKS: write_sample(name, pathlib.Path(sys.argv[1], name))"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], check=True, env=os.environ | {"PYTHONHASHSEED": "1"}
    )
    for name, sample in samples.items():
        for path in (sample.gold, sample.upload, *sample.teams.values()):
            assert (tmp_path / name / path.name).read_bytes() == path.read_bytes()
