import re
import subprocess
import sys
import tomllib

import pytest

from scoring import Refusal, benchmark_names, benchmark_options, get_benchmark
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


def documented(language):
    page = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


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
        "print({'torch', 'transformers', 'nltk', 'rouge_score'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"
