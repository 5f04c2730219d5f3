"""The deployments of docs/deployment.md, with real servers and without containers."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from tests.needs import ROOT
from tests.support.builders import gold_bytes, prediction_bytes
from tests.support.servers import Postgres, conda_program, running
from tests.support.site import eventually

pytestmark = pytest.mark.live

PASSWORD = 'hush $HOME @/#?%40:\\"ü'
PROXY = {"Host": "board.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}


def compose_config(folder, variables):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    lines = "".join(f"{name}='{value}'\n" for name, value in variables.items())
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + lines)
    command = [conda_program("docker-compose"), "config", "--format=json"]
    return subprocess.run(command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)


def as_run_here(command):
    programs = {"sciboard": [sys.executable, "-m", "sciboard"], "python": [sys.executable]}
    return [*programs[command[0]], *command[1:]]


def passes(site, command):
    return subprocess.run(as_run_here(command), env=site.environment, capture_output=True).returncode == 0


@contextmanager
def started(site, command):
    with (site.folder / "site.log").open("w") as log:
        site.process = subprocess.Popen(as_run_here(command), env=site.environment, stdout=log, stderr=log)
    try:
        yield site
    finally:
        site.stop()


def test_compose_has_no_default_password(tmp_path):
    result = compose_config(tmp_path, {})
    assert result.returncode != 0
    assert "POSTGRES_PASSWORD" in result.stderr


@pytest.fixture
def services(tmp_path):
    variables = {
        "POSTGRES_PASSWORD": PASSWORD,
        "SCIBOARD_URL": "https://board.example.org",
        "SCIBOARD_METRICS_TOKEN": "hush-metrics",
    }
    result = compose_config(tmp_path, variables)
    assert (result.returncode, result.stderr) == (0, "")
    # The output is itself a Compose file, in which $ is doubled.
    return json.loads(result.stdout.replace("$$", "$"))["services"]


def test_compose_opens_one_local_port_and_mounts_nothing_of_the_host(services):
    ports = [(name, port["host_ip"]) for name, one in services.items() for port in one.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    assert {volume["type"] for one in services.values() for volume in one.get("volumes", [])} == {"volume"}
    assert all("healthcheck" in one and "container_name" not in one for one in services.values())


@pytest.fixture
def containers(services, make_site, redis_server):
    """Web and two workers, started at once on an empty database. Only addresses and folders differ."""
    with running(Postgres) as postgres, ExitStack() as stack:
        postgres.require_password(services["postgres"]["environment"]["POSTGRES_PASSWORD"])

        def container(name):
            environment = {
                variable: value.replace("postgres:5432", f"127.0.0.1:{postgres.port}").replace(
                    "redis:6379", f"127.0.0.1:{redis_server.port}"
                )
                for variable, value in services[name]["environment"].items()
            }
            return make_site(**environment | {"SCIBOARD_DATA_DIR": f"{postgres.folder}/volume"})

        web, *workers = map(container, ["web", "worker", "worker"])
        stack.enter_context(
            started(web, [*services["web"]["command"], "--host=127.0.0.1", f"--port={web.port}"])
        )
        for worker in workers:
            stack.enter_context(started(worker, services["worker"]["command"]))
        eventually(web.is_up, 120)
        yield web, workers


def test_the_compose_file_runs_a_site_behind_a_proxy(services, containers):
    web, workers = containers
    web_check, worker_check = (services[name]["healthcheck"]["test"][1:] for name in ("web", "worker"))
    assert passes(web, [word.replace(":8000", f":{web.port}") for word in web_check])
    eventually(lambda: 'sciboard_workers_alive{lane="quick"} 4.0' in inner(web, "/metrics").text, 120)
    eventually(lambda: passes(workers[0], worker_check))
    assert inner(web, "/healthz").status_code == 200

    web.http.headers.update(PROXY)
    web.create("task", "verisciqa", gold_bytes())
    token = web.add_team("task", "Alpha")
    submission = web.upload("task", token, prediction_bytes(7)).json()
    assert web.finished(token, submission["id"])["metrics"] == {"accuracy": 0.7}
    setup_path = re.search(r"https://board.example.org(/setup/\S+)", web.run("doctor").stdout)[1]
    assert_forms_work_over_https_alone(web, setup_path)

    # Both Celery and gunicorn report a child that dies.
    workers[0].processes("--queues=quick")[-1].kill()
    web.processes("gunicorn")[-1].kill()
    eventually(lambda: "SIGKILL" in workers[0].log and "SIGKILL" in web.log)
    log = "".join(site.log for site in (web, *workers))
    assert [line for line in log.splitlines() if not line.startswith("{")] == []
    entries = [json.loads(line) for line in log.splitlines()]
    assert [(one["client"], one["method"]) for one in entries if one.get("status") == 202] == [
        ("203.0.113.7", "POST")
    ]
    assert sum("(score_run), attempt 1" in one["message"] for one in entries) == 1
    assert [secret for secret in (token, "hush", setup_path.rpartition(":")[2]) if secret in log] == []


def inner(web, path):
    """As a monitor inside the network asks."""
    headers = {"Host": "web:8000", "X-Forwarded-Proto": "http", "Authorization": "Bearer hush-metrics"}
    return web.http.get(path, headers=headers)


def assert_forms_work_over_https_alone(web, path):
    plain = web.http.get("/", headers={"X-Forwarded-Proto": "http"})
    assert (plain.status_code, plain.headers["Location"]) == (301, "https://board.example.org/")
    page = web.http.get(path)
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    key = page.cookies["csrftoken"]
    form = {"email": "staff@example.org", "password1": "hush 4 now", "password2": "hush 4 now"}

    def post(origin):
        headers = {"Origin": origin, "Cookie": f"csrftoken={key}", "X-CSRFToken": key}
        return web.http.post(path, data=form, headers=headers)

    assert post("http://board.example.org").status_code == 403
    answer = post("https://board.example.org")
    assert answer.status_code == 302
    assert {"csrftoken", "sessionid"} <= {cookie.name for cookie in answer.cookies.jar if cookie.secure}


def test_a_machine_waits_while_another_migrates(make_site, postgres):
    site = make_site(DATABASE_URL=postgres.new_database())
    with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as other:
        other.execute("SELECT pg_advisory_lock(%s)", [int.from_bytes(b"sciboard")])
        with started(site, ["sciboard", "serve", "--no-worker", f"--port={site.port}"]):
            eventually(lambda: other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
            assert other.execute("SELECT to_regclass('django_migrations')").fetchone() == (None,)
            other.execute("SELECT pg_advisory_unlock_all()")
            eventually(site.is_up)


def test_a_worker_elsewhere_needs_only_the_database_redis_and_s3(make_site, postgres, redis_server, s3):
    shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url, **s3.variables}
    web, worker = make_site(**shared), make_site(**shared)
    with started(worker, ["sciboard", "worker"]):
        web.start("serve", "--no-worker").create("task", "verisciqa", gold_bytes())
        token = web.add_team("task", "Alpha")
        submission = web.upload("task", token, prediction_bytes(7)).json()
        assert web.finished(token, submission["id"])["metrics"] == {"accuracy": 0.7}

        [upload] = s3.client.list_objects_v2(Bucket=s3.BUCKET, Prefix="uploads/")["Contents"]
        assert s3.client.get_object(Bucket=s3.BUCKET, Key=upload["Key"])["Body"].read() == prediction_bytes(7)
        assert not any((site.data / "files").exists() for site in (web, worker))
        s3.client.delete_object(Bucket=s3.BUCKET, Key=upload["Key"])
        assert f"1 of 3 files, such as {upload['Key']}" in web.run("doctor", check=False).stdout

    web.environment["SCIBOARD_S3_SECRET_KEY"] = "wrong"
    assert "Files cannot be stored in the bucket" in web.run("doctor", check=False).stdout
