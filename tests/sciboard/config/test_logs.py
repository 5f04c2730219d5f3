import json
import logging

import pytest

from sciboard.config.logs import JsonFormatter, TextFormatter

SECRET = "hush-hush_0123456789abcdef"


@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()], ids=["text", "json"])
@pytest.mark.parametrize(
    "text",
    [
        f"sb_{SECRET}",
        f"Authorization: Bearer {SECRET}",
        f"{{'HTTP_X_API_KEY': '{SECRET}'}}",
        f'X-Secrets: {{"a": "b", "key": "{SECRET}"}}',
        f"/invitations/{SECRET}/",
        f"/accounts/login/?next=%2Finvitations%2F{SECRET}%2F",
        f"/setup/InN0YWZmIg:1t:{SECRET}/",
        f"/accounts/password/reset/key/1-{SECRET}/",
        f"/accounts/confirm-email/MQ:1t:{SECRET}/",
        f"postgres://sciboard:a@{SECRET}@localhost/sciboard",
        f"redis://:{SECRET}@localhost",
        f"host=localhost password='a {SECRET}'",
    ],
)
def test_no_secret_is_written_from_a_message_or_an_exception(formatter, text):
    exception = (ValueError, ValueError(text), None)
    line = formatter.format(logging.LogRecord("any", logging.ERROR, "", 0, "Saw %s", (text,), exception))
    assert "hush" not in line
    assert "Saw " in line
    assert "ValueError" in line


@pytest.mark.django_db
def test_a_request_is_one_line_without_its_query(client, caplog):
    caplog.set_level("INFO", "sciboard.request")
    client.get("/healthz")
    client.get("/competitions/a%0Ab/team/invitations/7/revoke/?code=hush")
    [record] = caplog.records
    entry = json.loads(JsonFormatter().format(record))
    path = "/competitions/a%0Ab/team/invitations/7/revoke/"
    assert (entry["client"], entry["method"], entry["path"], entry["status"]) == (
        "127.0.0.1",
        "GET",
        path,
        404,
    )
    assert entry["message"] == f"127.0.0.1 GET {path} 404 {entry['ms']} ms"
