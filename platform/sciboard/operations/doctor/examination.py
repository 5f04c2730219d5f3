"""Which checks run, in which order. One that breaks does not stop those that can do without it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sciboard.config.logs import one_line
from sciboard.config.variables import BadSetting
from sciboard.operations.database import start_django
from sciboard.operations.doctor.findings import Finding, Verdict, fault


class _Check(NamedTuple):
    name: str
    run: Callable[[], Finding]
    needs: tuple[str, ...] = ()


def examine(*, worker_only: bool, reads_files: bool = False) -> Iterator[tuple[str, Finding]]:
    try:
        start_django()
    except BadSetting as error:
        yield "settings", fault(error.message, "Correct it and run this again: the other checks need it.")
        return
    broken = set()
    for check in _worker_checks() if worker_only else _all_checks(reads_files):
        if lacking := [name for name in check.needs if name in broken]:
            finding = Finding(Verdict.SKIPPED, f"Fix the {lacking[0]} first.")
        else:
            finding = _outcome(check)
        if finding.verdict == Verdict.FAULT:
            broken.add(check.name)
        yield check.name, finding


def _outcome(check: _Check) -> Finding:
    try:
        return check.run()
    except Exception as error:
        return fault(
            f"The check itself failed: {one_line(error)}", "Run this again, and read the site's log."
        )


def _all_checks(reads_files: bool) -> list[_Check]:
    from sciboard.operations.doctor import contents, endpoints, services, workers

    tables = ("database", "migrations")
    return [
        _Check("settings", services.check_settings),
        _Check("disk", services.check_disk),
        _Check("database", services.check_database),
        _Check("migrations", services.check_migrations, ("database",)),
        _Check("broker", services.check_broker),
        _Check("storage", services.check_storage),
        _Check("mail", services.check_mail),
        _Check(
            "files", contents.check_checksums if reads_files else contents.check_files, (*tables, "storage")
        ),
        _Check("staff", contents.check_staff, tables),
        _Check("workers", workers.check_workers, tables),
        _Check("model", workers.check_model, tables),
        _Check("endpoints", endpoints.check_endpoints, tables),
        _Check("evaluations", workers.check_evaluations, tables),
    ]


def _worker_checks() -> list[_Check]:
    from sciboard.operations.doctor import services, workers

    return [
        _Check("database", services.check_database),
        _Check("broker", services.check_broker),
        _Check("workers", workers.check_workers_here, ("database",)),
    ]
