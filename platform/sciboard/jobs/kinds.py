"""What apps declare: kinds of job and periodic upkeep in `jobs.py`, and who manages a job in `rules.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypedDict, Unpack

from django.utils.module_loading import autodiscover_modules

from sciboard.accounts.models import Viewer
from sciboard.jobs.models import Job, Lane
from scoring.benchmark import Progress

if TYPE_CHECKING:
    from sciboard.jobs.attempts import Attempt

Arguments = ParamSpec("Arguments")
ScopeRule = Callable[[Viewer, int], bool]


class Outcome(TypedDict, total=False):
    message: str
    warnings: list[str]
    #: The page that shows what it made.
    url: str
    #: The id of a row that it made, by which a further attempt goes on.
    made: int
    #: A stored file that it built. It is deleted with the job.
    file: str
    size: int
    sha256: str
    #: What it has counted, for a page that goes on from there.
    count: int
    #: What it has found, in JSON values, for such a page.
    findings: Any


class Traits(TypedDict, total=False):
    #: Called before a job is claimed. While it raises `ModelUnavailable`, such jobs wait and others pass.
    setup: Callable[[Job, Progress], None]
    #: Called in the transaction that gives a job up.
    on_failure: Callable[[Job], None]
    #: Whether its finished jobs stay until its own app deletes them.
    is_permanent: bool
    #: Whether the files that it was given stay after it is done, until it is deleted.
    keeps_inputs: bool


@dataclass(frozen=True)
class Kind(Generic[Arguments]):
    #: Rows store it, so it never changes.
    name: str
    run: Callable[Concatenate["Attempt", Arguments], Outcome]
    traits: Traits

    def job(self, title: str, scope: str, /, *_: Arguments.args, **arguments: Arguments.kwargs) -> Job:
        """Not yet queued. The arguments are keywords, and JSON."""
        return Job(kind=self.name, arguments=arguments, title=title[:200], scope=scope, lane=Lane.GENERAL)


@dataclass(frozen=True)
class Declarations:
    kinds: dict[str, Kind[Any]]
    scope_rules: dict[str, ScopeRule]
    upkeep: list[Callable[[], None]]


_declared = Declarations({}, {}, [])


def job_kind(
    name: str, **traits: Unpack[Traits]
) -> Callable[[Callable[Concatenate["Attempt", Arguments], Outcome]], Kind[Arguments]]:
    """The function may run again after a crash. `Declined` and `Refusal` end the job with their message."""

    def declare(run: Callable[Concatenate["Attempt", Arguments], Outcome]) -> Kind[Arguments]:
        kind = _declared.kinds[name] = Kind(name, run, traits)
        return kind

    return declare


def job_scope(name: str, rule: ScopeRule) -> Callable[[int], str]:
    """`rule` says who manages the jobs of the row with some id. Returns what names that row's scope."""
    _declared.scope_rules[name] = rule
    return lambda pk: f"{name}:{pk}"


def upkeep(function: Callable[[], None]) -> Callable[[], None]:
    """The sweeper calls it a few times a minute, to queue what is lacking and delete what is obsolete."""
    _declared.upkeep.append(function)
    return function


@cache
def declarations() -> Declarations:
    autodiscover_modules("jobs", "rules")
    return _declared


def traits_of(job: Job) -> Traits:
    """Empty for a kind that this release does not know. Running such a job fails."""
    kind = declarations().kinds.get(job.kind)
    return kind.traits if kind else {}
