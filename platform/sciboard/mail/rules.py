"""Who may follow a message that a visitor has asked for."""

from sciboard.jobs.kinds import job_scope

#: Whoever has the job's address, which only that visitor is given.
VISITOR_SCOPE = job_scope("visitor", lambda _viewer, _id: True)(0)
