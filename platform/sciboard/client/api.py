"""The client for programs."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from .remote_site import (
    Json,
    RemoteSite,
    SiteRefused,
    SiteUnavailable,
    checked_token,
    checked_url,
    fact_fields,
)
from .target import board_target, upload_target

__all__ = ["Client", "SiteRefused", "SiteUnavailable"]

logger = logging.getLogger(__package__)


class Client:
    """One phase of a competition. Each method returns the JSON object of the site's HTTP API.

    `url` and `token` default to SCIBOARD_URL and SCIBOARD_TOKEN. `competition` and `phase` are short names,
    needed only where several fit. Why a call takes a while is logged at the level INFO.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        competition: str | None = None,
        phase: str | None = None,
    ) -> None:
        url = os.environ.get("SCIBOARD_URL", "") if url is None else url
        token = os.environ.get("SCIBOARD_TOKEN", "") if token is None else token
        self._site = RemoteSite(checked_url(url), checked_token(token), logger.info)
        self._competition, self._phase = competition, phase

    def check(self, file: str | os.PathLike[str], *, id_field: str = "", prediction_field: str = "") -> Json:
        """Raises `SiteRefused` if an upload of the file would be refused. It costs no quota."""
        slug, phase = upload_target(self._site, self._competition, self._phase)
        fields = {"id_field": id_field, "prediction_field": prediction_field}
        return self._site.check(slug, phase["slug"], Path(file), fields)

    def submit(
        self,
        file: str | os.PathLike[str],
        *,
        wait: bool = False,
        name: str = "",
        description: str = "",
        link: str = "",
        facts: Mapping[str, str] | None = None,
        id_field: str = "",
        prediction_field: str = "",
    ) -> Json:
        """The submission as it was received, or with `wait` as it ended."""
        slug, phase = upload_target(self._site, self._competition, self._phase)
        fields = {"id_field": id_field, "prediction_field": prediction_field, **fact_fields(facts or {})}
        details = {"name": name, "description": description, "link": link}
        submission = self._site.submit(slug, phase["slug"], Path(file), details | fields)
        return self.wait(submission) if wait else submission

    def wait(self, submission: Json) -> Json:
        """The submission once its status is `scored`, `failed` or `withdrawn`."""
        return submission | self._site.wait(submission)

    def leaderboard(self, *, facts: Mapping[str, str] | None = None) -> Json:
        """All its rows, or with `facts` only those of such runs."""
        slug, phase = board_target(self._site, self._competition, self._phase)
        return self._site.leaderboard(slug, phase["slug"], **fact_fields(facts or {}))

    def close(self) -> None:
        self._site.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
