from tests.support.chat_fixtures import endpoint, run, server  # noqa: F401
