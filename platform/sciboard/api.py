"""The root of the HTTP API."""

from ninja import Swagger

from leaderboard.api import router as leaderboard
from sciboard.competitions.api import router as competitions
from sciboard.submissions.api import router as submissions
from sciboard.web.api_errors import UniformErrorsAPI

api = UniformErrorsAPI(
    title="SciBoard",
    version="1",
    description="Send your token as `Authorization: Bearer TOKEN`. Every error carries `detail`.",
    urls_namespace="api",
    # The validator is a service on another host.
    docs=Swagger(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
api.add_router("", competitions)
api.add_router("", submissions)
api.add_router("", leaderboard)
