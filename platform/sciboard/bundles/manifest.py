"""What `sciboard.yaml` may say. The keys of a `…Settings` class are fields of a database row."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sciboard.bundles.schema import BundlePath, BundleText, Count
from sciboard.competitions.models import Competition, OverallBoard, Phase
from sciboard.competitions.models.data import random_key
from sciboard.teams.models import Question
from sciboard.text import single_line

FORMAT = 1
_DATE_AND_TIME = re.compile(r"2\d{3}-\d\d-\d\d[T ]\d\d:\d\d.*")


def _known_format(number: int) -> int:
    if number != FORMAT:
        raise ValueError(f"This site reads format {FORMAT}. A later one needs a newer SciBoard")
    return number


def _moment(text: object) -> datetime:
    if not (isinstance(text, str) and _DATE_AND_TIME.fullmatch(text)):
        raise ValueError("Input should be a date with its time, such as 2025-05-16 23:59:59")
    return datetime.fromisoformat(text)


def _known_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError("Input should name a zone, such as UTC, Europe/Berlin or Etc/GMT+12")
    return name


Moment = Annotated[datetime, BeforeValidator(_moment)]
UtcMoment = Annotated[Moment, AfterValidator(lambda moment: moment.replace(tzinfo=moment.tzinfo or UTC))]
Title = Annotated[str, AfterValidator(single_line), Field(min_length=1, max_length=200)]
Figures = dict[str, Annotated[float, Field(allow_inf_nan=False)]]


class ManifestSection(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PageEntry(ManifestSection):
    slug: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,50}$")]
    title: Title
    body: BundleText = ""


class AnnouncementEntry(ManifestSection):
    title: Title
    posted_at: UtcMoment
    body: BundleText = ""


class AttachmentSettings(ManifestSection):
    description: Annotated[str, Field(max_length=400)] = ""
    released_at: UtcMoment | None = None
    needs_terms: bool = False


class AttachmentEntry(AttachmentSettings):
    file: BundlePath


class QuestionSettings(ManifestSection):
    text: Annotated[str, Field(min_length=1, max_length=300)]
    kind: Question.Kind = Question.Kind.TEXT
    is_required: bool = False


class QuestionEntry(QuestionSettings):
    choices: list[str] = []


class ReleaseEntry(ManifestSection):
    is_listed: bool = True
    released_at: UtcMoment | None = None


class IdentitySettings(ManifestSection):
    venue: str = ""
    contact: str = ""
    forum_url: str = ""
    bibtex: str = ""
    accent: str = ""


class IdentityEntry(IdentitySettings):
    #: Each as "name, affiliation".
    committee: list[str] = []
    logo: BundlePath | None = None
    banner: BundlePath | None = None


class SplitSettings(ManifestSection):
    name: str
    gold_is_public: bool = False
    gives_optional_inputs: bool = False
    seed: str = Field(default_factory=random_key, pattern=r"^[A-Za-z0-9]{1,32}$")


class SplitEntry(SplitSettings):
    gold: BundlePath | None = None
    images: BundlePath | None = None
    map: dict[str, str] = {}
    #: The table of a figure set.
    figures: BundlePath | None = None
    #: The name of an earlier split of the track, of which this one is a part.
    split_from: str | None = None
    #: Its place on the Data page.
    release: ReleaseEntry | None = None
    #: The pool, and the version of it that the boards use.
    verdicts: BundlePath | None = None
    board_verdicts: BundlePath | None = None

    @model_validator(mode="after")
    def _has_gold_for_verdicts(self) -> Self:
        if (self.verdicts or self.board_verdicts) and not self.gold:
            raise ValueError("Verdicts need `gold`")
        return self

    @model_validator(mode="after")
    def _has_only_images_for_figures(self) -> Self:
        if self.figures and (self.gold or not self.images):
            raise ValueError("`figures` needs `images`, and no `gold`")
        return self


class TrackEntry(ManifestSection):
    slug: str
    benchmark: str
    options: dict[str, str] = {}
    splits: list[SplitEntry] = []


class ReportedEntry(ManifestSection):
    name: str
    figures: Figures
    source: str


class ReferenceEntry(ManifestSection):
    name: str
    kind: Literal["human", "baseline"]
    predictions: BundlePath | None = None
    id_field: str = ""
    prediction_field: str = ""
    figures: Figures = {}
    source: str = ""
    is_sample: bool = False
    allows_partial: bool = False

    @model_validator(mode="after")
    def _is_scored_or_reported(self) -> Self:
        if bool(self.predictions) == bool(self.figures):
            raise ValueError("Give either `predictions` or `figures`")
        return self


class PhaseSettings(ManifestSection):
    """What is None is left to the phase's own default."""

    slug: str
    title: Title | None = None
    is_archived: bool | None = None
    time_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    reveal_at: Moment | None = None
    daily_quota: Count | None = None
    total_quota: Count | None = None
    allows_partial: bool | None = None
    feedback: Phase.Feedback | None = None
    selection: Phase.Selection | None = None
    public_percent: Annotated[int, Field(ge=1, le=99)] | None = None
    ranking_metric: str | None = None
    shown_breakdowns: list[str] | None = None


class PhaseEntry(PhaseSettings):
    track: str | None = None
    split: str
    #: Only reported on import: a bundle never decides where a site sends anything.
    extraction_endpoint: str = ""
    references: list[ReferenceEntry] = []
    reported_teams: list[ReportedEntry] = []

    @model_validator(mode="after")
    def _put_times_in_the_zone(self) -> Self:
        for name, value in list(self):
            if isinstance(value, datetime) and value.tzinfo is None:
                setattr(self, name, value.replace(tzinfo=ZoneInfo(self.time_zone)))
        return self


class FactEntry(ManifestSection):
    key: str
    label: str
    choices: list[str] = []
    is_required: bool = False
    is_on_board: bool = False


class OverallSettings(ManifestSection):
    mean: OverallBoard.Mean | None = None
    skipped: OverallBoard.Skipped | None = None


class OverallEntry(OverallSettings):
    #: Their slugs.
    phases: list[str]


class CompetitionSettings(ManifestSection):
    slug: str
    title: Title
    summary: Annotated[str, Field(max_length=400)] = ""
    visibility: Competition.Visibility = Competition.Visibility.DRAFT
    registration: Competition.Registration = Competition.Registration.OPEN
    is_sample: bool = False


class Manifest(CompetitionSettings):
    format: Annotated[int, AfterValidator(_known_format)]
    allow_list: list[str] = []
    description: BundleText = ""
    terms: BundleText = ""
    identity: IdentityEntry | None = None
    #: The images of the pages, which name them by their file names.
    pictures: list[BundlePath] = []
    pages: list[PageEntry] = []
    announcements: list[AnnouncementEntry] = []
    tracks: list[TrackEntry] = []
    splits_need_terms: bool = False
    files: list[AttachmentEntry] = []
    questions: list[QuestionEntry] = []
    #: None for the default questions.
    fact_sheet: list[FactEntry] | None = None
    phases: list[PhaseEntry] = []
    overall: OverallEntry | None = None
