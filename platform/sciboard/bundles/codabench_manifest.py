"""The keys of a Codabench v2 `competition.yaml` that have a meaning here. The others are kept as extras."""

import re
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Annotated, Literal

from dateutil import parser
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sciboard.bundles.folder import Bundle
from sciboard.bundles.html_pages import as_markdown
from sciboard.bundles.manifest import Title
from sciboard.bundles.schema import Count, from_bundle
from sciboard.errors import Declined

QUOTA_KEYS = ("max_submissions_per_day", "max_submissions")
_STORED_ON_CODABENCH = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


def _moment(text: object) -> datetime | None:
    """In UTC by default, the month before the day, and a bare date as that day's first moment."""
    if text == "":
        return None
    try:
        # Without three parts, the parser would fill in from today's date.
        if isinstance(text, str) and len(re.findall(r"\w+", text)) >= 3:
            moment: datetime = parser.parse(text)
            zone = timezone(moment.utcoffset() or timedelta())
            # The way through UTC refuses a time at the edge of the calendar.
            return moment.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)
    except (ValueError, OverflowError):
        pass
    raise ValueError("Input should be a date, such as 2025-05-16 23:59:59")


def _version_two(version: object) -> object:
    if version not in ("2", "2.0"):
        raise ValueError(
            "Only bundles with `version: 2` are read. To convert an older one, dump it on Codabench"
        )
    return version


def _page(bundle: Bundle, name: str) -> str:
    text = bundle.text(name)
    return as_markdown(text) if name.lower().endswith((".html", ".htm")) else text


def _data(bundle: Bundle, name: str) -> Path | None:
    """None where a dump gives the data's key in place of its files."""
    try:
        return bundle.path(name)
    except Declined:
        if _STORED_ON_CODABENCH.fullmatch(name):
            return None
        raise


Data = Annotated[Path | None, from_bundle(_data)]
Moment = Annotated[datetime | None, BeforeValidator(_moment)]
PageText = Annotated[str, from_bundle(_page)]


class Section(BaseModel):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _leave_out_empty_keys(cls, given: object) -> object:
        """But for a quota: an empty one is no limit, and an absent one is the default."""
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None or key in QUOTA_KEYS}


class Page(Section):
    title: Title
    file: PageText


class Task(Section):
    index: int
    name: str = ""
    reference_data: Data = None
    input_data: Data = None


class Phase(Section):
    index: int = 0
    name: Title
    start: Moment = None
    end: Moment = None
    max_submissions_per_day: Count | None = 5
    max_submissions: Count | None = 100
    hide_output: bool = False
    tasks: list[int]


class Leaderboard(Section):
    submission_rule: Literal[
        "Add",
        "Add_And_Delete",
        "Add_And_Delete_Multiple",
        "Force_Last",
        "Force_Latest_Multiple",
        "Force_Best",
    ] = "Add"
    hidden: bool = False


class Competition(Section):
    version: Annotated[str, BeforeValidator(_version_two)] = Field("1", validate_default=True)
    title: Title
    description: str = ""
    terms: PageText = ""
    registration_auto_approve: bool = False
    pages: list[Page] = []
    tasks: list[Task]
    phases: list[Phase]
    leaderboards: list[Leaderboard] = []
