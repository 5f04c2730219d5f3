import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard.cache import VersionedCache


def test_old_versions_and_the_least_used_are_dropped():
    cache = VersionedCache(capacity=6, size_of=len)
    for key, version in [("a", 1), ("b", 1), ("b", 2), ("a", 1), ("c", 1)]:
        cache.get(key, version, lambda: "old")
    found = [cache.get(key, version, lambda: "new") for key, version in [("a", 1), ("c", 1), ("b", 2)]]
    assert found == ["old", "old", "new"]


def test_a_new_version_takes_the_place_of_the_old_one_and_of_no_other_key():
    cache = VersionedCache(capacity=2)
    cache.get("quiet", 1, lambda: "old")
    assert [cache.get("busy", version, version.upper) for version in "abc"] == ["A", "B", "C"]
    assert cache.get("quiet", 1, lambda: "new") == "old"


def test_a_value_larger_than_the_cache_is_cached_too():
    cache = VersionedCache(capacity=2, size_of=len)
    assert [cache.get("a", 1, compute) for compute in (lambda: "old", lambda: "new")] == ["old", "old"]


def test_simultaneous_requests_compute_each_version_once():
    cache, computed = VersionedCache(capacity=2), []

    def request(version):
        def compute():
            computed.append(version)
            time.sleep(0.05)
            return version

        return cache.get("a", version, compute)

    with ThreadPoolExecutor(8) as threads:
        for version in (1, 2):
            assert list(threads.map(request, [version] * 8)) == [version] * 8
    assert computed == [1, 2]


def test_a_failure_is_not_cached():
    cache = VersionedCache(capacity=2)
    with pytest.raises(ZeroDivisionError):
        cache.get("a", 1, lambda: 1 / 0)
    assert cache.get("a", 1, lambda: "new") == "new"
