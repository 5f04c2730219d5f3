"""The keys of a Codabench v2 `competition.yaml` that have a meaning here. The others are kept as extras."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal

from dateutil import parser
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sciboard.bundles.folder import Bundle
from sciboard.bundles.html_pages import as_markdown
from sciboard.bundles.manifest import Title
from sciboard.bundles.schema import BundlePath, Count, from_bundle


def _moment(text: object) -> datetime | None:
    """As Codabench reads it: in UTC, the month before the day, and a bare date as that day's first moment."""
    if text == "":
        return None
    try:
        # Without three parts, the parser would fill in from today's date.
        if isinstance(text, str) and len(re.findall(r"\w+", text)) >= 3:
            moment: datetime = parser.parse(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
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


Moment = Annotated[datetime | None, BeforeValidator(_moment)]
PageText = Annotated[str, from_bundle(_page)]


class Section(BaseModel):
    model_config = ConfigDict(extra="allow")


class Page(Section):
    title: Title
    file: PageText


class Task(Section):
    index: int
    name: str = ""
    reference_data: BundlePath | None = None
    input_data: BundlePath | None = None


class Phase(Section):
    index: int = 0
    name: Title
    start: Moment = None
    end: Moment = None
    max_submissions_per_day: Count | None = None
    max_submissions: Count | None = None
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
