"""Why the site will not do what was asked, in words for the person who asked."""


class Declined(Exception):
    """The request breaks a rule. Nothing was changed."""

    http_status = 409


class NotAllowed(Declined):
    http_status = 403


class QuotaUsed(Declined):
    http_status = 429


class RateLimited(Exception):
    def __init__(self, what: str, seconds: int) -> None:
        super().__init__(what)
        self.what, self.seconds = what, seconds
