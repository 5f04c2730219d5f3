"""Who may see what. Pages, the API, exports, mail and downloads all ask here, and nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from sciboard.accounts.models import User, Viewer
from sciboard.competitions.models import Competition, Image, Part, Phase, Split
from sciboard.competitions.parts import category_sizes
from sciboard.studies.models import SHOWING_GOLD, Person, Study
from sciboard.submissions.models import Submission
from sciboard.teams.models import Team
from scoring.datasets import image_names

#: A score over fewer items than this says too much about their hidden answers.
SMALLEST_SHOWN_SLICE = 30


def can_create_competitions(viewer: Viewer) -> bool:
    return viewer.is_authenticated and (viewer.can_create_competitions or viewer.is_superuser)


def is_organizer(viewer: Viewer, competition: Competition) -> bool:
    if not viewer.is_authenticated:
        return False
    return viewer.is_superuser or competition.organizers.filter(pk=viewer.pk).exists()


def organized_by(user: User) -> QuerySet[Competition]:
    return Competition.objects.all() if user.is_superuser else user.organized.all()


def can_organize(viewer: Viewer) -> bool:
    return can_create_competitions(viewer) or (viewer.is_authenticated and viewer.organized.exists())


def team_of(viewer: Viewer, competition: Competition) -> Team | None:
    if not viewer.is_authenticated:
        return None
    return competition.teams.filter(memberships__user=viewer).first()


def can_view_competition(viewer: Viewer, competition: Competition) -> bool:
    return competition.visibility != Competition.Visibility.DRAFT or is_organizer(viewer, competition)


def can_view_inputs(viewer: Viewer, split: Split) -> bool:
    """A split's ids, questions and images stay back until one of its phases has opened."""
    if not can_view_competition(viewer, split.track.competition):
        return False
    return any(phase.state != "upcoming" for phase in split.phases.all()) or can_view_gold(viewer, split)


def can_view_gold(viewer: Viewer, split: Split) -> bool:
    """Also decides who sees per-item results, from which the gold follows."""
    return split.gold_is_public or is_organizer(viewer, split.track.competition)


def can_view_archive(viewer: Viewer, competition: Competition) -> bool:
    """It holds all the gold."""
    splits = (phase.split for phase in competition.phases.select_related("split__track__competition"))
    return can_view_competition(viewer, competition) and all(
        can_view_gold(viewer, split) for split in splits if split.gold_id
    )


def can_play_environment(viewer: Viewer, split: Split) -> bool:
    """Rewards give the gold away, so not even an organizer is served a hidden split."""
    return split.gold_is_public and can_view_competition(viewer, split.track.competition)


def can_report_gold(viewer: Viewer, split: Split) -> bool:
    return split.gold_is_public and team_of(viewer, split.track.competition) is not None


def study_places(user: User) -> QuerySet[Person]:
    """Each opens its own items, even in a draft and before the split's inputs are out."""
    return user.study_places.filter(is_removed=False)


def is_kept_from_study(user: User, study: Study) -> bool:
    return study.shows_hidden_gold and team_of(user, study.competition) is not None


def is_kept_from_teams(user: User, competition: Competition) -> bool:
    """Whether a study shows them hidden gold, or ever did."""
    hidden = Q(joined_with_hidden_gold=True) | Q(study__phase__split__gold_is_public=False)
    return user.study_places.filter(
        hidden, study__competition=competition, study__kind__in=SHOWING_GOLD
    ).exists()


def can_view_image(viewer: Viewer, image: Image) -> bool:
    if can_view_inputs(viewer, image.split):
        return True
    return viewer.is_authenticated and any(
        image.name in image_names(image.split.benchmark, place.study.items[item_id])
        for place in study_places(viewer).filter(study__phase__split=image.split)
        for item_id in place.assignments.values_list("item_id", flat=True)
    )


def can_view_error_shares(viewer: Viewer, study: Study, errors: int) -> bool:
    """Shares of a few items, or ones that move with each label, would tell of single hidden answers."""
    return can_view_gold(viewer, study.split) or (study.is_closed and errors >= SMALLEST_SHOWN_SLICE)


def can_view_confusion(viewer: Viewer, split: Split) -> bool:
    """Its rows count the gold's labels, and a changed answer moves between cells that name its label."""
    return can_view_gold(viewer, split)


def can_explore(viewer: Viewer, phase: Phase) -> bool:
    return not phase.is_archived and can_view_inputs(viewer, phase.split)


def board_is_public(phase: Phase) -> bool:
    return phase.feedback == Phase.Feedback.PUBLIC or phase.is_revealed


def can_view_board(viewer: Viewer, phase: Phase) -> bool:
    return board_is_public(phase) or is_organizer(viewer, phase.competition)


def can_view_submission(viewer: Viewer, submission: Submission) -> bool:
    """Its file, status and warnings, but not yet its scores."""
    competition = submission.phase.competition
    team = team_of(viewer, competition)
    if team is not None and team.pk == submission.team_id:
        return can_view_competition(viewer, competition)
    return is_organizer(viewer, competition)


def can_view_warnings(viewer: Viewer, submission: Submission) -> bool:
    """For a viewer who may see the run's scores. Warnings name items and quote answers."""
    return can_view_gold(viewer, submission.phase.split) or can_view_submission(viewer, submission)


def can_view_category_sizes(viewer: Viewer, phase: Phase) -> bool:
    """Held against the whole split's, a part's counts hint at which items are in that part."""
    return shown_part(phase) != Part.PUBLIC or can_view_gold(viewer, phase.split)


def can_view_own_scores(viewer: Viewer, phase: Phase) -> bool:
    """The scores of the submissions that the viewer may see, and which of them is best."""
    return phase.feedback == Phase.Feedback.OWN or can_view_board(viewer, phase)


def shown_part(phase: Phase) -> Part:
    """The items behind every figure of the phase, for organizers too."""
    return phase.parts[-1] if phase.is_revealed else phase.parts[0]


@dataclass(frozen=True)
class SliceRule:
    """Which categories' scores may be shown. Viewers with equal rules may share a cached board."""

    #: Each breakdown that is shown, with the fewest items that a shown category has.
    smallest: tuple[tuple[str, int], ...]

    def allows(self, breakdown: str, items: int) -> bool:
        return any(name == breakdown and items >= fewest for name, fewest in self.smallest)


def slice_rule(viewer: Viewer, phase: Phase) -> SliceRule:
    breakdowns = phase.benchmark.breakdowns
    if phase.is_archived or phase.split.gold_is_public or is_organizer(viewer, phase.competition):
        return SliceRule(tuple((breakdown.name, 1) for breakdown in breakdowns))
    shown = [one for one in breakdowns if one.name in phase.shown_breakdowns and not one.reveals_gold]
    part = shown_part(phase)
    return SliceRule(tuple((one.name, _smallest_safe(*category_sizes(phase, part, one))) for one in shown))


def _smallest_safe(total: int, sizes: Sequence[int]) -> int:
    """A few withheld items' score would follow from the total and the rest, so one more category goes too."""
    large = [size for size in sizes if size >= SMALLEST_SHOWN_SLICE]
    if large and 0 < total - sum(large) < SMALLEST_SHOWN_SLICE:
        return min(large) + 1
    return SMALLEST_SHOWN_SLICE
