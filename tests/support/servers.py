"""PostgreSQL, Redis and an S3 server on private loopback ports."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import boto3
import psycopg
import pytest
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from psycopg import sql

from tests.needs import lacking
from tests.support.site import eventually, free_port


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if "make_site" in item.fixturenames:
            item.add_marker("slow")


def conda_program(name):
    """Debian lacks it, so CI has it only where it has micromamba."""
    without = lacking if shutil.which("micromamba") else pytest.skip
    return shutil.which(name) or without(f"{name} is not on the PATH; .ci/run installs it from conda-forge")


class Postgres:
    def __init__(self, folder):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian[-1] if debian else lacking("PostgreSQL is not installed"))
        self.programs, self.folder, self.port = Path(initdb).parent, folder, free_port()
        self._databases = count(1)
        # It refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--username=sciboard", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", f"--log={self.folder}/log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        name = f"site{next(self._databases)}"
        server = f"postgres://sciboard@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def require_password(self, password):
        """From now on. The database `sciboard` is made too, as PostgreSQL's image does."""
        with psycopg.connect(self.new_database(), autocommit=True) as connection:
            connection.execute("CREATE DATABASE sciboard")
            connection.execute(sql.SQL("ALTER ROLE sciboard PASSWORD {}").format(password))
        Path(self.folder, "data", "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        self._run("pg_ctl", "reload")

    def _run(self, program, *arguments):
        command = [self.programs / program, f"--pgdata={self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, folder):
        self.program = shutil.which("redis-server") or lacking("Redis is not installed")
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class S3:
    """SeaweedFS, with one bucket."""

    BUCKET, ACCESS_KEY, SECRET_KEY = "sciboard", "sample-access", "sample-secret-key"

    def __init__(self, folder):
        self.program, self.folder, self.port = conda_program("weed"), Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {
            "SCIBOARD_S3_BUCKET": self.BUCKET,
            "SCIBOARD_S3_ENDPOINT": self.url,
            "SCIBOARD_S3_REGION": "us-east-1",
            "SCIBOARD_S3_ACCESS_KEY": self.ACCESS_KEY,
            "SCIBOARD_S3_SECRET_KEY": self.SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
        self.client = boto3.Session(self.ACCESS_KEY, self.SECRET_KEY, region_name="us-east-1").client(
            "s3", endpoint_url=self.url, config=Config(proxies={}, retries={"total_max_attempts": 1})
        )

    def start(self):
        keys = {"accessKey": self.ACCESS_KEY, "secretKey": self.SECRET_KEY}
        identity = {"name": "sample", "credentials": [keys], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
        options = {
            **{name: free_port() for name in [*ports, "s3.port.grpc"]},
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": self.folder,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 16,
            "volume.max": 32,
            "s3.port": self.port,
            "s3.port.iceberg": 0,
            "s3.config": "s3.json",
        }
        command = [self.program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            eventually(self._makes_the_bucket)
        except BaseException:
            self.stop()
            raise

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _makes_the_bucket(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(BotoCoreError, ClientError):
            return self.client.create_bucket(Bucket=self.BUCKET)


@contextmanager
def running(kind):
    # Not under pytest's own folder, which the database's user may not enter.
    with tempfile.TemporaryDirectory() as folder:
        server = kind(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    with running(Postgres) as server:
        yield server


@pytest.fixture
def redis_server():
    with running(Redis) as server:
        yield server


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with running(S3) as server:
        yield server
