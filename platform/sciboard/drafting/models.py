from django.db import models

from sciboard.competitions.models import Image, Split


class Figure(models.Model):
    """A row of an organizer's table. A *figure set* is a split that has these and no gold."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="figures")
    #: Of its image, as the table has it.
    name = models.TextField()
    #: The caption and the paper, under the names of SciVQA's fields.
    details = models.JSONField()
    #: None if it is missing or unreadable.
    image = models.OneToOneField(Image, models.CASCADE, null=True, related_name="+")
    image_sha256 = models.CharField(max_length=64, blank=True)
    #: Each `Flaw` that it has, with the particulars.
    flaws = models.JSONField(default=dict)
    #: The image that it repeats.
    original = models.ForeignKey(Image, models.SET_NULL, null=True, related_name="+")
    is_excluded = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
