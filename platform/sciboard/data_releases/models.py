from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.competitions.models import Competition, Split


class SplitRelease(models.Model):
    """An organizer's word on a split's place on the Data page. Without one, `listing` has a default."""

    split = models.OneToOneField(Split, models.CASCADE, related_name="release")
    is_listed = models.BooleanField(default=False)
    #: A phase that opens earlier releases the split then.
    released_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Release of {self.split}"


class TermsRequirement(models.Model):
    """Puts all of a competition's splits behind its terms, since splits can hold each other's items."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="terms_requirement")

    def __str__(self) -> str:
        return f"The splits of {self.competition} are behind its terms"


class Attachment(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=200)
    description = models.CharField(max_length=400, blank=True)
    file = models.CharField(max_length=100)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    needs_terms = models.BooleanField(default=False)
    released_at = models.DateTimeField(null=True, blank=True)
    uploaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "name"], name="unique_attachment")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.competition.slug, self.name])

    @property
    def is_released(self) -> bool:
        return self.released_at is None or self.released_at <= timezone.now()
