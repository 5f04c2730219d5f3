"""The root of the HTTP API."""

from ninja import Swagger

from sciboard.api.competitions import router as competitions
from sciboard.api.data import router as data
from sciboard.api.errors import UniformErrorsAPI
from sciboard.api.leaderboards import router as leaderboard
from sciboard.api.submissions import router as submissions

api = UniformErrorsAPI(
    title="SciBoard",
    version="1",
    description="Send your token as `Authorization: Bearer TOKEN`. Every error carries `detail`.",
    urls_namespace="api",
    # The validator is a service on another host.
    docs=Swagger(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
api.add_router("", competitions)
api.add_router("", data)
api.add_router("", submissions)
api.add_router("", leaderboard)
