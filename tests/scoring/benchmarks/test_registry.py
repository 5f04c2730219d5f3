import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest

from scoring import FromSums, Refusal, benchmark_names, benchmark_options, get_benchmark
from scoring.published import published_rows
from tests.graded import grade, item
from tests.needs import ROOT

BUILT_IN = [
    "scivqa",
    "mathvista",
    "mathvista-boxed",
    "verisciqa",
    "sciclaimeval-task1",
    "sciclaimeval-task2",
    "custom",
]


def documented(language, number=0):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)[number]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay a package out as pip would, on the import path."""

    def install_package(module, source, entry_points):
        (tmp_path / f"{module}.py").write_text(source)
        metadata = tmp_path / f"{module}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {module}\nVersion: 1.0\n")
        lines = [f"{name} = {target}" for name, target in entry_points.items()]
        (metadata / "entry_points.txt").write_text("\n".join(["[sciboard.benchmarks]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)

    yield install_package
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


def test_the_documented_plugin(install):
    entry_points = tomllib.loads(documented("toml"))["project"]["entry-points"]["sciboard.benchmarks"]
    install("formula_benchmark", documented("python"), entry_points)
    items = [item("1", "H2O"), item("2", "CO"), item("3", "NaCl")]
    _, summary = grade("formulas", items, {"1": "H2 O", "2": ["CO", "Co"]})
    assert benchmark_names() == [*BUILT_IN, "formulas"]
    assert summary.metrics == {"accuracy": 0.5}


def test_the_documented_metrics(install):
    install("height_benchmark", documented("python", 1), {"heights": "height_benchmark:Heights"})
    items = [item("1", "10"), item("2", "20"), item("3", "30"), item("4", "40")]
    scores, summary = grade("heights", items, {"1": "10", "2": "23", "3": "26"})
    assert summary.metrics == {"accuracy": 0.25, "median": 3.5}
    assert get_benchmark("heights").metric_named("median").format(3.5) == "3.50"
    rmse = eval(documented("python", 2), {"FromSums": FromSums, "np": np})
    assert rmse(scores.columns, np.array([0, 1, 1, 0])) == pytest.approx(12.5**0.5)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import absent_dependency", "ModuleNotFoundError"),
        ("Broken = 3", "not a subclass"),
        ("from scoring import Benchmark\nclass Broken(Benchmark): pass", "needs a title"),
    ],
)
def test_a_broken_plugin_harms_no_other(install, source, reason):
    install("broken", source, {"broken": "broken:Broken", "verisciqa": "broken:Broken"})
    assert benchmark_names() == BUILT_IN
    assert get_benchmark("verisciqa").title == "VeriSciQA"
    with pytest.raises(Refusal, match=reason):
        get_benchmark("broken")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(Refusal, match="Choose from scivqa, mathvista"):
        get_benchmark("mathvist")


@pytest.mark.parametrize("name", BUILT_IN)
def test_declarations_fit_together(name):
    benchmark = get_benchmark(name, {option.name: option.default for option in benchmark_options(name)})
    metrics = {metric.name for metric in benchmark.metrics}
    assert (benchmark.name, bool(benchmark.description)) == (name, True)
    assert {benchmark.primary, *(column.metric for column in benchmark.columns)} <= metrics
    assert all(isinstance(metric.compute, FromSums) for metric in benchmark.metrics)
    assert set(benchmark.image_fields) <= set(benchmark.input_fields)
    assert benchmark.answer_field not in benchmark.input_fields
    for row in published_rows(name):
        assert row.values.keys() <= {column.key for column in benchmark.columns}
    with pytest.raises(Refusal, match="no option 'colour'"):
        get_benchmark(name, {"colour": "red"})


def test_no_benchmark_imports_a_heavy_library():
    script = (
        "import sys, scoring\n"
        "[scoring.get_benchmark(name).signature for name in scoring.benchmark_names()]\n"
        "print({'torch', 'transformers', 'nltk', 'rouge_score', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"
