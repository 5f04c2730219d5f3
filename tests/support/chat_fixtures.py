"""For the tests of whatever asks a model."""

import pytest
from click.testing import CliRunner

from sciboard.cli import main
from sciboard.config.endpoints import NamedEndpoint
from tests.support.builders import gold_bytes
from tests.support.chat_server import ChatServer


@pytest.fixture
def server(monkeypatch):
    server = ChatServer()
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    # Were the library ever to choose an address itself, it would be this server's too.
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/fallback")
    yield server
    server.close()


@pytest.fixture
def run(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.jsonl").write_bytes(gold_bytes())

    def invoke(line, *more, status=0):
        result = CliRunner().invoke(main, [*line.split(), *map(str, more)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def endpoint(server, settings):
    """The site may call the server, under the name `local`."""
    named = NamedEndpoint(
        name="local", url=server.url, model="sample-model", key="sample-key", concurrency=1, retries=0
    )
    settings.ENDPOINTS = {"local": named}
    return named
