"""Who may see a competition, its data and its scores."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from sciboard.accounts.models import User, Viewer
from sciboard.accounts.rules import can_create_competitions
from sciboard.competitions.models import Competition, Part, Phase, Split
from sciboard.jobs.kinds import job_scope

#: A score over fewer items than this says too much about their hidden answers.
SMALLEST_SHOWN_SLICE = 30


def is_organizer(viewer: Viewer, competition: Competition) -> bool:
    if not viewer.is_authenticated:
        return False
    # Not by a filter, so that a list can prefetch the organizers.
    return viewer.is_superuser or viewer in competition.organizers.all()


def organized_by(user: User) -> QuerySet[Competition]:
    return Competition.objects.all() if user.is_superuser else user.organized.all()


def can_organize(viewer: Viewer) -> bool:
    return can_create_competitions(viewer) or (viewer.is_authenticated and viewer.organized.exists())


def can_view_competition(viewer: Viewer, competition: Competition) -> bool:
    return competition.visibility != Competition.Visibility.DRAFT or is_organizer(viewer, competition)


def can_view_inputs(viewer: Viewer, split: Split) -> bool:
    """A split's ids, questions and images."""
    return inputs_are_out(viewer, split) and not splits_are_behind_terms(viewer, split.track.competition)


def inputs_are_out(viewer: Viewer, split: Split) -> bool:
    """Whether nothing but the terms can keep the viewer from them. The terms never hold up an upload."""
    competition = split.track.competition
    return can_view_competition(viewer, competition) and (
        is_released(split) or is_organizer(viewer, competition)
    )


def is_released(split: Split) -> bool:
    """Whether its time has come: by a phase that has opened, by public gold, or by the Data page."""
    if _is_held_back(split):
        return False
    states = {phase.state for phase in split.phases.all()}
    if split.gold_is_public or states - {"upcoming"}:
        return True
    return (
        hasattr(split, "release")
        and split.release.is_listed
        and bool(split.release.released_at or not states)
    )


def _is_held_back(split: Split) -> bool:
    """By a release time that is still ahead. Teams need the inputs of a phase that has opened."""
    if not (hasattr(split, "release") and (moment := split.release.released_at)):
        return False
    return moment > timezone.now() and all(
        one.state in {"upcoming", "archived"} for one in split.phases.all()
    )


def splits_are_behind_terms(viewer: Viewer, competition: Competition) -> bool:
    return hasattr(competition, "terms_requirement") and has_terms_to_accept(viewer, competition)


def has_terms_to_accept(viewer: Viewer, competition: Competition) -> bool:
    """As they read now, word by word. Organizers need not accept their own."""
    words = competition.terms.split()
    if not words or is_organizer(viewer, competition):
        return False
    if not viewer.is_authenticated:
        return True
    # Once for all the splits of a list.
    prefetch_related_objects([viewer], "acceptances")
    accepted = viewer.acceptances.all()
    return not any(one.competition_id == competition.pk and one.text.split() == words for one in accepted)


def can_view_gold(viewer: Viewer, split: Split) -> bool:
    """Also decides who sees per-item results, from which the gold follows."""
    competition = split.track.competition
    if split.gold_is_public and not _is_held_back(split) and not splits_are_behind_terms(viewer, competition):
        return True
    return is_organizer(viewer, competition)


def has_seen_hidden_gold(user: User, competition: Competition) -> bool:
    """Whether they were shown gold that was hidden then, or is hidden now."""
    hidden = Q(was_hidden=True) | Q(split__gold_is_public=False)
    return user.gold_viewings.filter(hidden, split__track__competition=competition).exists()


def can_explore(viewer: Viewer, phase: Phase) -> bool:
    return not phase.is_archived and can_view_inputs(viewer, phase.split)


def board_is_public(phase: Phase) -> bool:
    return phase.feedback == Phase.Feedback.PUBLIC or phase.is_revealed


def can_view_board(viewer: Viewer, phase: Phase) -> bool:
    return board_is_public(phase) or is_organizer(viewer, phase.competition)


def can_view_overall_board(viewer: Viewer, phases: Iterable[Phase]) -> bool:
    """A hidden phase's scores would follow from the mean and the other tracks."""
    return all(can_view_board(viewer, phase) for phase in phases)


def can_view_own_scores(viewer: Viewer, phase: Phase) -> bool:
    """The scores of the submissions that the viewer may see, and which of them is best."""
    return phase.feedback == Phase.Feedback.OWN or can_view_board(viewer, phase)


def shown_part(phase: Phase) -> Part:
    """The items behind every figure of the phase, for organizers too."""
    return phase.parts[-1] if phase.is_revealed else phase.parts[0]


def _organizes(viewer: Viewer, competition_id: int) -> bool:
    return viewer.is_authenticated and organized_by(viewer).filter(pk=competition_id).exists()


#: Of the jobs that a competition's organizers manage.
competition_scope = job_scope("competition", _organizes)
