import pytest
from django.core.exceptions import ImproperlyConfigured

from sciboard.config import variables
from sciboard.config.variables import mail_server, sign_in_providers


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://localhost", ("smtp", "localhost", 25, "", "")),
        ("smtps://example.org:2465", ("smtps", "example.org", 2465, "", "")),
        (
            "smtp+tls://a@example.org:b%2Fc@example.org",
            ("smtp+tls", "example.org", 587, "a@example.org", "b/c"),
        ),
    ],
)
def test_a_mail_server_is_read_from_its_address(url, server):
    assert mail_server(url) == server


@pytest.mark.parametrize(
    "url", ["example.org", "imap://example.org:1", "smtp://", "smtp://a:hush/@example.org"]
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as error:
        mail_server(url)
    assert "hush" not in str(error.value)


def test_a_half_configured_provider_names_what_it_lacks():
    with pytest.raises(ImproperlyConfigured, match="SCIBOARD_ORCID_SECRET"):
        sign_in_providers({"SCIBOARD_ORCID_CLIENT_ID": "id"})


@pytest.mark.parametrize(
    ("read", "name", "value"),
    [
        (lambda: variables.origin("SCIBOARD_URL"), "SCIBOARD_URL", "board.example.org"),
        (lambda: variables.origin("SCIBOARD_URL"), "SCIBOARD_URL", "https://example.org/board"),
        (lambda: variables.whole_number("SECONDS", 1), "SECONDS", "0"),
        (lambda: variables.whole_number("SECONDS", 1), "SECONDS", "1.5"),
        (lambda: variables.choice("FORMAT", "text", "json"), "FORMAT", "xml"),
        (lambda: variables.networks("PROXIES", ""), "PROXIES", "10.0.0.1, proxy"),
        (variables.limits, "SCIBOARD_MAX_ROWS", "many"),
        (variables.limits, "SCIBOARD_MAX_CACHE_BYTES", "2G"),
        (variables.redis_url, "REDIS_URL", "localhost:6379"),
        (variables.redis_url, "REDIS_URL", "redis://:hush#1@localhost"),
        (variables.file_storage, "SCIBOARD_S3_BUCKET", "without-keys"),
        (lambda: variables.database(None), "DATABASE_URL", "mysql://a:hush@localhost/b"),
        (lambda: variables.database(None), "DATABASE_URL", "postgres://a:12/hush@localhost/b"),
        (lambda: variables.database(None), "DATABASE_URL", "postgres://a:hush@localhost"),
    ],
)
def test_a_bad_value_names_its_variable_and_no_password(monkeypatch, read, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as error:
        read()
    assert "hush" not in str(error.value)


def test_a_database_password_may_hold_any_character_once_encoded(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://a:p%40%2F%23%25@localhost/b?sslmode=require")
    config = variables.database(None)
    assert (config["PASSWORD"], config["OPTIONS"]["sslmode"]) == ("p@/#%", "require")


@pytest.mark.parametrize(
    "command", ["serve", "worker", "manage check", "team add task A --email a@example.org"]
)
def test_a_command_shows_a_bad_value_as_one_line(make_site, command):
    result = make_site(SCIBOARD_LEASE_SECONDS="soon").run(*command.split(), check=False)
    assert result.returncode == 1
    assert result.stderr == "Error: SCIBOARD_LEASE_SECONDS must be a whole number, 1 or more, not 'soon'.\n"


def name_endpoint(monkeypatch, **changes):
    for name, value in ({"URL": "http://127.0.0.1/v1", "MODEL": "m", "KEY": "hush"} | changes).items():
        monkeypatch.setenv(f"SCIBOARD_ENDPOINT_OUR_LAB_{name}", value)


def test_an_endpoint_is_read_and_never_shows_its_key(monkeypatch):
    name_endpoint(monkeypatch, PARAMETERS='{"seed": null}', RETRIES="0", TIMEOUT="")
    [(name, one)] = variables.named_endpoints().items()
    assert (name, one.key, one.parameters, one.retries, one.timeout) == (
        "our_lab",
        "hush",
        {"seed": None},
        0,
        300,
    )
    assert "hush" not in f"{one} {one!r}"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("URL", url)
            for url in ("", "127.0.0.1/v1", "http://a:hush@127.0.0.1", "http://127.0.0.1?key=hush")
        ),
        *(("PARAMETERS", text) for text in ("hush", "[]", '{"model": "hush"}')),
        *(("MODEL", ""), ("KEY", "hush\nhush"), ("TOKEN", "hush"), ("CONCURRENCY", "0")),
    ],
)
def test_a_wrong_setting_of_an_endpoint_is_named_without_its_value(monkeypatch, name, value):
    name_endpoint(monkeypatch, **{name: value})
    with pytest.raises(ImproperlyConfigured, match=f"SCIBOARD_ENDPOINT_OUR_LAB_{name}") as error:
        variables.named_endpoints()
    assert "hush" not in str(error.value)
