import hashlib
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from scoring.metrics.bertscore import DEFAULT_MODEL, MODELS
from scoring.metrics.bertscore import cache as cache_module
from scoring.metrics.bertscore.cache import SIZE_VARIABLE, Cache
from tests.needs import ROOT

WRITER = """
import sys
from pathlib import Path
from scoring.metrics.bertscore.cache import Cache

for number in map(int, sys.argv[2:]):
    Cache(Path(sys.argv[1])).write({(str(number),): str(number).encode() * 5000})
"""
# More than SQLite holds in memory, so the file itself is half written when the process dies.
KILLED_WRITER = """
import os, signal, sys
from pathlib import Path
from scoring.metrics.bertscore.cache import Cache

class Entries(dict):
    def items(self):
        yield from (((str(number),), bytes(100_000)) for number in range(100))
        os.kill(os.getpid(), signal.SIGKILL)

Cache(Path(sys.argv[1])).write(Entries())
"""


def entries(numbers):
    return {(str(number),): str(number).encode() * 5000 for number in numbers}


def start(program, *arguments):
    return subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)], cwd=ROOT)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bertscore.sqlite3"


def test_entries_are_found_by_their_exact_texts_and_settings(tmp_path, file):
    Cache(tmp_path).write({("a", "b"): b"1"})
    names = [("a", "b"), ("b", "a"), ("A", "b"), ("ab",), ("ab", "")]
    assert Cache(tmp_path).read(names) == {("a", "b"): b"1"}
    assert file.stat().st_mode & 0o077 == 0

    assert Cache(tmp_path, replace(DEFAULT_MODEL, layer=16)).read(names) == {}


def test_models_share_no_entry(tmp_path):
    for name, model in MODELS.items():
        Cache(tmp_path, model).write({("a",): name.encode()})
    assert [Cache(tmp_path, model).read([("a",)])["a",].decode() for model in MODELS.values()] == list(MODELS)


def test_the_default_model_has_the_keys_of_the_first_release(tmp_path, file):
    named = (
        b'[1, {"model": "roberta-large", "revision": "722cf37b1afa9454edce342e7895e588b6ff1d59", '
        b'"layer": 17, "idf": "no", "rescale": "no", "leading_space": "yes", "max_tokens": 512}, ["a"]]'
    )
    Cache(tmp_path).write({("a",): b"1"})
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("SELECT key FROM entries").fetchall() == [(hashlib.sha256(named).digest(),)]


def test_it_keeps_to_its_size_by_dropping_what_was_unused_longest(tmp_path, file, monkeypatch):
    monkeypatch.setenv(SIZE_VARIABLE, "600000")
    cache = Cache(tmp_path)
    cache.write(entries([0]))
    for number in range(1, 150):
        cache.write(entries([number]))
        assert cache.read([("0",)])
        assert file.stat().st_size <= 600_000
    assert cache.read([("1",), ("149",)]) == entries([149])


def test_a_size_of_zero_stores_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv(SIZE_VARIABLE, "0")
    Cache(tmp_path).write(entries([1]))
    assert Cache(tmp_path).read([("1",)]) == {}


def test_a_bad_size_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(SIZE_VARIABLE, "2GB")
    with pytest.raises(ValueError, match=SIZE_VARIABLE):
        Cache(tmp_path)


@pytest.mark.parametrize("seed", range(40))
def test_damage_never_gives_a_wrong_value_and_heals(seed, tmp_path, file):
    stored, cache, chance = entries(range(10)), Cache(tmp_path), random.Random(seed)
    cache.write(stored)
    data = bytearray(file.read_bytes())
    reach = chance.choice([100, 4096, 5 * 4096, len(data)])
    for _ in range(chance.choice([1, 30, 1000])):
        data[chance.randrange(reach)] = chance.randrange(256)
    file.write_bytes(data[: chance.choice([len(data), len(data), len(data) // 2])])

    # Each of these rounds may be the one that finds the damage.
    for _ in range(3):
        assert cache.read(list(stored)).items() <= stored.items()
        cache.write(stored)
    assert cache.read(list(stored)) == stored


def test_a_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    cache.write(entries([1]))
    assert cache.read([("1",)]) == {}


def test_a_locked_cache_is_skipped_and_kept(tmp_path, file, monkeypatch):
    monkeypatch.setattr(cache_module, "_WAIT_SECONDS", 0)
    cache = Cache(tmp_path)
    cache.write(entries([1]))
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert cache.read([("1",)]) == {}
    assert cache.read([("1",)]) == entries([1])


def test_concurrent_writers_lose_nothing(tmp_path):
    writers = [start(WRITER, tmp_path, *range(first, first + 60)) for first in (0, 30, 60)]
    assert [writer.wait(timeout=60) for writer in writers] == [0, 0, 0]
    assert Cache(tmp_path).read(list(entries(range(120)))) == entries(range(120))


def test_a_killed_writer_leaves_the_cache_as_it_was(tmp_path, file):
    Cache(tmp_path).write(entries(range(3)))
    assert start(KILLED_WRITER, tmp_path).wait(timeout=60) == -9
    assert file.stat().st_size > 1_000_000
    assert Cache(tmp_path).read(list(entries(range(100)))) == entries(range(3))
