"""Workers find the kinds of job here."""

from leaderboard.exports.archive_job import build_archive
from leaderboard.publishing.folder import build_dataset

__all__ = ["build_archive", "build_dataset"]
