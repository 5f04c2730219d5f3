"""The sweeper's part. What it finds at one time goes into one mail."""

from sciboard.jobs.kinds import upkeep
from sciboard.mail.marks import delete_expired_marks
from sciboard.notifications.approvals import tell_waiting_teams
from sciboard.notifications.failures import tell_failed_jobs, tell_failed_runs
from sciboard.notifications.reveals import tell_reveals

# Also on a site without mail, so that turning mail on sends no old news.
DUTIES = (delete_expired_marks, tell_reveals, tell_waiting_teams, tell_failed_runs, tell_failed_jobs)
for _duty in DUTIES:
    upkeep(_duty)
