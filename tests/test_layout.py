import subprocess
import sys

import pytest
from django.core.management import call_command

from tests.needs import ROOT
from tests.support.site import Site


def test_the_source_root_does_not_shadow_the_standard_library():
    assert not (ROOT / "platform" / "__init__.py").exists()


def test_no_template_line_is_over_160_characters():
    too_long = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in sorted((ROOT / "templates").rglob("*"))
        if path.suffix in {".html", ".svg"}
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1)
        if len(line) > 160
    ]
    assert too_long == []


@pytest.mark.django_db
def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_the_web_process_imports_no_library_that_grades_or_calls_a_model(tmp_path):
    program = """
import sys, sciboard.wsgi, sciboard.urls, sciboard.jobs.kinds, scoring
sciboard.jobs.kinds.declarations()
[scoring.get_benchmark(name).signature for name in scoring.benchmark_names() if name != "custom"]
heavy = {"torch", "transformers", "nltk", "pandas", "matplotlib", "openai", "reportlab"}
print(sorted(heavy & set(sys.modules)))
"""
    result = subprocess.run(
        [sys.executable, "-c", program], env=Site(tmp_path).environment, capture_output=True, text=True
    )
    assert result.stdout == "[]\n", result.stderr
