"""A remote site, through its HTTP API."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

Json = dict[str, Any]

_TIMEOUT = httpx.Timeout(300, connect=10)
_POLL_TIMEOUT = 20
_FIRST_PAUSE_SECONDS = 0.2
_USUAL_PAUSE_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 15.0
_OUTAGE_SECONDS = 600
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class SiteRefused(Exception):
    """The site said no. `status` is the HTTP status, and `body` the response."""

    def __init__(self, status: int, body: Json) -> None:
        super().__init__(str(body["detail"]))
        self.status, self.body = status, body


class SiteUnavailable(Exception):
    """There was no response, or none from a working SciBoard."""


def checked_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL as error:
        raise ValueError(str(error)) from None
    if url.scheme not in {"http", "https"} or not url.host:
        raise ValueError("Give the site's address, starting with https:// or http://.")
    return url


def checked_token(text: str) -> str:
    token = text.strip()
    if not (token.isascii() and token.isprintable()):
        raise ValueError("The token has characters that no token has. Copy it again.")
    return token


def fact_fields(facts: Mapping[str, str]) -> dict[str, str]:
    return {f"fact.{key.removeprefix('fact.')}": answer for key, answer in facts.items()}


class RemoteSite:
    def __init__(self, url: httpx.URL, token: str, report: Callable[[str], None]) -> None:
        """`report` is told why something takes a while."""
        self.url, self._report = url, report
        self._http = httpx.Client(
            base_url=f"{str(url).rstrip('/').removesuffix('/api/v1')}/api/v1/",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=_TIMEOUT,
            # A proxy that the environment names cannot reach this machine's own site.
            trust_env=url.host not in _LOOPBACK,
        )

    def close(self) -> None:
        self._http.close()

    def competitions(self) -> list[Json]:
        rows: list[Json] = self._all_pages("competitions")["rows"]
        return rows

    def competition(self, slug: str) -> Json:
        return self._request("GET", f"competitions/{quote(slug, safe='')}")

    def leaderboard(self, slug: str, phase: str, **filters: str) -> Json:
        return self._all_pages(f"competitions/{slug}/phases/{phase}/leaderboard", **filters)

    def check(self, slug: str, phase: str, path: Path, fields: Mapping[str, str]) -> Json:
        return self._upload(f"competitions/{slug}/phases/{phase}/check", path, fields)

    def submit(self, slug: str, phase: str, path: Path, details: Mapping[str, str]) -> Json:
        return self._upload(f"competitions/{slug}/phases/{phase}/submissions", path, details)

    def wait(self, submission: Json, watch: Callable[[Json], None] = lambda _: None) -> Json:
        """The submission once it is finished. A site that is down is retried for ten minutes.

        `watch` is shown the submission each time that it is found unfinished.
        """
        pause, responded_at = _FIRST_PAUSE_SECONDS, time.monotonic()
        while submission["status"] in {"queued", "running"}:
            watch(submission)
            time.sleep(pause)
            # In a rush, every request takes a little from the scoring that it asks about.
            due = max(_USUAL_PAUSE_SECONDS, (submission.get("seconds_left") or 0) / 20)
            pause = min(pause * 1.5, due, _LONGEST_PAUSE_SECONDS)
            try:
                submission = self._request("GET", f"submissions/{submission['id']}", timeout=_POLL_TIMEOUT)
            except SiteUnavailable:
                if time.monotonic() - responded_at > _OUTAGE_SECONDS:
                    raise
                self._report("The site is not responding. Your submission is safe; still waiting.")
                continue
            responded_at = time.monotonic()
            if submission["progress"]:
                self._report(_in_words(submission["progress"]))
        return submission

    def _upload(self, route: str, path: Path, fields: Mapping[str, str]) -> Json:
        # Read whole, since the length of a pipe is not known beforehand.
        name = path.name.encode(errors="replace").decode()
        return self._request("POST", route, files={"file": (name, path.read_bytes())}, data=fields)

    def _all_pages(self, route: str, **filters: str) -> Json:
        query: dict[str, str | int] = {**filters, "page_size": 1000}
        whole = self._request("GET", route, params=query)
        if "next_page" not in whole:
            raise SiteUnavailable(f"{self.url} does not respond like a SciBoard site.")
        while whole["next_page"]:
            page = self._request("GET", route, params=query | {"page": whole["next_page"]})
            whole = page | {"rows": whole["rows"] + page["rows"]}
        return whole

    def _request(self, method: str, route: str, **options: Any) -> Json:
        response = self._rate_limited_request(method, route, **options)
        body = _json_object(response)
        if response.is_success and body:
            return body
        if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            # A proxy in front of the site refuses in its own words.
            body.setdefault("detail", "The file is too large for the site. Compress it.")
        if response.is_client_error and "detail" in body:
            raise SiteRefused(response.status_code, body)
        # Not followed, so that the token and the file go to no other address than the one given.
        moved = f"It points to {response.headers['Location']}." if response.has_redirect_location else ""
        reason = moved or body.get("detail") or "Is it a SciBoard site, and is it running?"
        raise SiteUnavailable(f"{self.url} responded with status {response.status_code}. {reason}")

    def _rate_limited_request(self, method: str, route: str, **options: Any) -> httpx.Response:
        """Waits out a rate limit, which differs from a used quota in having `Retry-After`."""
        waited = 0
        while True:
            try:
                response = self._http.request(method, route, **options)
            except httpx.RequestError as error:
                reason = str(error) or "it took too long"
                raise SiteUnavailable(f"No response from {self.url}: {reason}.") from None
            asked = response.headers.get("Retry-After", "")
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS or not asked.isdecimal():
                return response
            seconds = max(int(asked), 1)
            waited += seconds
            if waited > _OUTAGE_SECONDS:
                raise SiteUnavailable(f"{self.url} keeps limiting the rate of requests. Try again later.")
            self._report(f"The site limits the rate of requests. Trying again in {seconds} s.")
            time.sleep(seconds)


def _json_object(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _in_words(progress: Json) -> str:
    stage = f"Number {progress['place']} in the queue" if progress["place"] else "Scoring"
    percent = f": {progress['percent']}%" if progress["percent"] else ""
    return f"{stage}. {progress['reason']}{percent}" if progress["reason"] else f"{stage}."
