"""The sheet of the board across tracks."""

from dataclasses import dataclass

from leaderboard.exports.board_sheets import live_provenance, search_note, sheet_of
from leaderboard.exports.sheet import Provenance, Sheet
from leaderboard.overall.lookup import Overall
from leaderboard.standings import Board
from sciboard.competitions.models import Part


@dataclass(frozen=True, kw_only=True)
class _OverallProvenance(Provenance):
    #: That of each track's board, by the track's short name.
    tracks: dict[str, Provenance]

    @property
    def notes(self) -> list[str]:
        return _track_notes(self.tracks)


def overall_sheet(overall: Overall, board: Board, search: str = "") -> Sheet:
    competition = overall.settings.competition
    tracks = {phase.split.track.slug: live_provenance(phase) for phase in overall.phases}
    provenance = _OverallProvenance(
        competition=competition.title,
        phase=str(overall.settings),
        is_sample=competition.is_sample,
        part=",".join(dict.fromkeys(one.part for one in tracks.values())),
        gold_version=None,
        signature="; ".join(_track_notes(tracks)),
        tracks=tracks,
    )
    return sheet_of(board, provenance, overall.description + search_note(search))


def _track_notes(tracks: dict[str, Provenance]) -> list[str]:
    return [
        ". ".join([f"{name}: {one.phase}, on {Part(one.part).label}", *one.notes])
        for name, one in tracks.items()
    ]
