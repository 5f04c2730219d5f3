"""Workers find the kinds of job here."""

from leaderboard.exports.archive_job import build_archive

__all__ = ["build_archive"]
