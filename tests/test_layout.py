import subprocess
import sys

import pytest
from django.core.management import call_command

from tests.needs import ROOT
from tests.support.site import Site


def test_the_source_root_does_not_shadow_the_standard_library():
    assert not (ROOT / "platform" / "__init__.py").exists()


@pytest.mark.django_db
def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_the_web_process_imports_no_grading_library(tmp_path):
    program = """
import sys, sciboard.wsgi, scoring
[scoring.get_benchmark(name).signature for name in scoring.benchmark_names() if name != "custom"]
print(sorted({"torch", "transformers", "nltk", "pandas", "matplotlib"} & set(sys.modules)))
"""
    result = subprocess.run(
        [sys.executable, "-c", program], env=Site(tmp_path).environment, capture_output=True, text=True
    )
    assert result.stdout == "[]\n", result.stderr
