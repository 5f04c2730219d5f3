from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.competitions.models.competition import Competition


class Page(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="pages")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    body = models.TextField(blank=True, help_text="In Markdown.")
    position = models.PositiveSmallIntegerField(default=0, help_text="Lower numbers come first.")

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "slug"], name="unique_page")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.competition.slug, self.slug])


class Picture(models.Model):
    """A logo, a banner or an image in a page. Those of items are `Image`s."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="pictures")
    name = models.CharField(max_length=80)
    file = models.CharField(max_length=100)
    content_type = models.CharField(max_length=20)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "name"], name="unique_picture")]

    def __str__(self) -> str:
        return self.name


class Announcement(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=200)
    body = models.TextField(blank=True, help_text="In Markdown.")
    posted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-posted_at", "-pk"]

    def __str__(self) -> str:
        return self.title
