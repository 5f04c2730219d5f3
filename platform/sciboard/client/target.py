"""Which competition and phase are meant, where the user names neither or only one."""

from collections.abc import Callable

from .remote_site import Json, RemoteSite


class UnclearTarget(ValueError):
    def __init__(self, thing: str, slugs: list[str]) -> None:
        self._thing, self._slugs = thing, slugs
        super().__init__(self.advice("`{}`"))

    def advice(self, argument_format: str) -> str:
        if not self._slugs:
            return f"The site shows you no {self._thing}."
        return f"Give {argument_format.format(self._thing)}, as one of: {', '.join(self._slugs)}."


def upload_target(site: RemoteSite, slug: str | None, phase_slug: str | None) -> tuple[str, Json]:
    """The competition's slug, and the phase."""
    # A site of release 0.1.0 gives only the state.
    return _target(site, slug, phase_slug, lambda one: one.get("is_open_to_team", one["state"] == "open"))


def board_target(site: RemoteSite, slug: str | None, phase_slug: str | None) -> tuple[str, Json]:
    return _target(site, slug, phase_slug, lambda one: one["state"] != "upcoming")


def _target(
    site: RemoteSite, slug: str | None, phase_slug: str | None, is_likely: Callable[[Json], bool]
) -> tuple[str, Json]:
    competitions = [site.competition(slug)] if slug else site.competitions()
    competition = _choose("competition", competitions, None, lambda one: bool(one["team"]))
    return competition["slug"], _choose("phase", competition["phases"], phase_slug, is_likely)


def _choose(thing: str, choices: list[Json], slug: str | None, is_likely: Callable[[Json], bool]) -> Json:
    fitting = (
        [one for one in choices if one["slug"] == slug]
        if slug
        else list(filter(is_likely, choices)) or choices
    )
    if len(fitting) == 1:
        return fitting[0]
    raise UnclearTarget(thing, [one["slug"] for one in fitting or choices])
