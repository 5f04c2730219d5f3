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


class DamagedFile(Declined):
    """A stored file is missing, or is not as it was written."""

    http_status = 410
    MESSAGE = (
        "A file that this needs is damaged or missing on the site. Please tell the organizers: "
        "whoever runs the site can find it with `sciboard doctor --files`, and restore it from a backup."
    )

    def __init__(self, name: str) -> None:
        super().__init__(self.MESSAGE)
        self.name = name
