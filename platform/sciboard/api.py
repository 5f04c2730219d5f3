"""The root of the HTTP API."""

from ninja import NinjaAPI

from leaderboard.api import router as leaderboard
from sciboard.submissions.api import router as submissions
from sciboard.web.api_errors import handle_errors

api = NinjaAPI(title="SciBoard", version="1", urls_namespace="api")
api.add_router("", submissions)
api.add_router("", leaderboard)
handle_errors(api)
