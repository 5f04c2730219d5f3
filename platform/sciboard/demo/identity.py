"""A look, credits, dates and a front page for a sample competition."""

import io
from datetime import timedelta

import numpy as np
from django.utils import timezone
from matplotlib.figure import Figure

from sciboard.competitions import pictures
from sciboard.competitions.models import Phase
from sciboard.competitions.running import update_competition
from sciboard.config.storage import new_files
from scoring.datasets.images import CheckedImage

ACCENTS = ("#34457f", "#14585e", "#5b3a72", "#83401f", "#35592f", "#772f45")
_COMMITTEE = "Sample organizer A, Sample University\nSample organizer B, Sample Institute"
_DESCRIPTION = r"""## About this task

This competition is a **sample**. Its charts, questions, teams, organizers and dates are generated, and so are
the answers of its human and baseline rows. The scoring is real: it is the same as for the benchmark's
own data.

## Reading a score

Where a metric is a mean, each of the $n$ items gets a score $s_i \in [0, 1]$, and a run gets

$$\bar{s} = \frac{1}{n} \sum_{i=1}^{n} s_i$$

Other items would have given another $\bar{s}$, so the leaderboard shows a 95% interval beside it.
"""
_BIBTEX = """@misc{{{slug},
  title  = {{{title}}},
  author = {{{{Sample organizers}}}},
  note   = {{A sample entry: there is nothing to cite}}
}}"""


def add_identity(phase: Phase, accent: str) -> None:
    competition = phase.competition
    update_competition(
        competition=competition,
        actor=None,
        description=_DESCRIPTION,
        accent=accent,
        venue="Sample workshop on scientific figures",
        committee=_COMMITTEE,
        contact="organizer@example.org",
        forum_url="https://example.org/sample-forum",
        bibtex=_BIBTEX.format(slug=competition.slug, title=competition.title),
    )
    with new_files() as files:
        for role, figure in (("logo", _logo(accent)), ("banner", _banner(accent))):
            pictures.set_picture(
                competition=competition, role=role, image=_png(figure), actor=None, files=files
            )
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    Phase.objects.filter(pk=phase.pk).update(
        opens_at=today - timedelta(days=14), closes_at=today + timedelta(days=365, seconds=-1)
    )


def _logo(accent: str) -> Figure:
    figure = Figure(figsize=(1.6, 1.6), facecolor=accent)
    axes = figure.add_axes((0.2, 0.22, 0.6, 0.56))
    axes.bar(range(3), (2, 4, 3), width=0.72, color="white")
    axes.set_axis_off()
    return figure


def _banner(accent: str) -> Figure:
    """A row of plots of the kinds that the tasks are about."""
    figure, random = Figure(figsize=(16, 2.4), facecolor=accent), np.random.default_rng(0)
    panels = [figure.add_axes((0.03 + 0.194 * at, 0.26, 0.164, 0.5), facecolor="none") for at in range(5)]
    scatter, histogram, lines, heat, bars = panels
    x = np.linspace(0, 1, 60)
    scatter.scatter(x, x + random.normal(0, 0.16, x.size), s=16, color="white", alpha=0.7, linewidths=0)
    scatter.plot(x, x, color="white", linewidth=1)
    histogram.hist(random.normal(size=2000), bins=22, rwidth=0.8, color="white", alpha=0.6)
    for rate, alpha in ((7, 1), (3, 0.7), (1, 0.45)):
        curve = 1 - np.exp(-rate * x)
        lines.plot(x, curve, color="white", alpha=alpha)
        lines.fill_between(x, 0.9 * curve, 1.1 * curve, color="white", alpha=0.12, linewidth=0)
    columns, rows = np.meshgrid(range(13), range(5))
    whites = [(1, 1, 1, alpha) for alpha in random.uniform(0.1, 0.8, 65)]
    heat.scatter(columns, rows, s=130, marker="s", c=whites, linewidths=0)
    heat.margins(y=0.18)
    bars.errorbar((9, 7.4, 7, 5, 3.4), range(5, 0, -1), xerr=(0.8, 1, 1.2, 1, 1.3), fmt="o", color="white")
    bars.margins(y=0.15)
    for axes in panels:
        axes.set(xticks=[], yticks=[])
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set(color="white", alpha=0.5)
    figure.text(0.5, 0.15, "SAMPLE BANNER", color="white", size=8, ha="center")
    return figure


def _png(figure: Figure) -> CheckedImage:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=125)
    buffer.seek(0)
    return pictures.read_picture(buffer, "sample")
