import pytest

from tests.support.chat_fixtures import endpoint, run, server  # noqa: F401


@pytest.fixture
def ask(run, server):  # noqa: F811
    """Runs a model. Later options replace earlier ones."""

    def invoke(*more, on="verisciqa --inputs gold.jsonl", status=0):
        line = f"baseline {on} --model sample-model --api-url {server.url} --output run.csv"
        return run(line, *more, status=status)

    return invoke
