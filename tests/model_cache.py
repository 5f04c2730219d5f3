"""A pytest plugin: one BERTScore cache for the whole run, so that the real gold is embedded once."""

import pytest

from scoring.benchmark import no_progress
from scoring.errors import ModelUnavailable
from scoring.metrics.bertscore.files import fetch_model
from tests.needs import lacking


@pytest.fixture(scope="session")
def bert_cache(tmp_path_factory):
    """A folder for `GradingContext.cache_dir`. Asking for it skips the test where the model cannot be had."""
    try:
        fetch_model(no_progress)
    except ModelUnavailable as error:
        lacking(str(error))
    return tmp_path_factory.mktemp("bert-cache")
