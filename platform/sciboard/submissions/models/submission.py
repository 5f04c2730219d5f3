from django.db import models
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.models import Phase
from sciboard.teams.models import Team
from sciboard.text import NAME_LENGTH


class Submission(models.Model):
    class Charge(models.TextChoices):
        QUOTA = "quota", "Counts against the quota"
        EXTRA = "extra", "Uses one of the team's extra submissions"
        FREE = "free", "Costs nothing"

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="submissions")
    #: Empty for the file of a reference row.
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="submissions")
    #: Counts the team's uploads to this phase, from 1.
    number = models.PositiveIntegerField()
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    received_at = models.DateTimeField()

    # The upload, which never changes.
    file = models.CharField(max_length=100)
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    predictions_file = models.CharField(max_length=100)
    #: Of the answers as read and extracted, whatever file they came in.
    answers_sha256 = models.CharField(max_length=64, db_index=True)
    id_field = models.TextField()
    answer_field = models.TextField()
    warnings = models.JSONField(default=list)
    #: The bytes of its distinct answers, by which a wait is estimated. Null on a run of release 0.1.0.
    text_size = models.PositiveBigIntegerField(null=True)

    #: The answers that a model took from its responses. Set at most once, before it is first scored.
    extraction_file = models.CharField(max_length=100, blank=True, db_default="", default="")

    #: It outlasts the evaluation that held them, as it decides a refund.
    had_early_metrics = models.BooleanField(db_default=False, default=False)

    # What the team and the organizers say of it.
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    description = models.TextField(blank=True, max_length=2000)
    link = models.URLField("paper or code", max_length=500, blank=True)
    #: Its answers to the fact sheet, by the questions' keys.
    facts = models.JSONField(default=dict)
    is_primary = models.BooleanField(default=False)
    charge = models.CharField(max_length=5, choices=Charge)
    withdrawn_at = models.DateTimeField(null=True)
    hidden_reason = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "phase", "number"], name="unique_submission")]

    def __str__(self) -> str:
        return self.name or f"Submission {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])

    @property
    def stored_files(self) -> list[str]:
        return list(filter(None, (self.file, self.predictions_file, self.extraction_file)))


class UploaderMark(models.Model):
    """Ties a run to an address of its uploader, so that a new account with it gets no new quota."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="uploader_marks")
    address_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["address_digest", "submission"], name="unique_uploader_mark")
        ]

    def __str__(self) -> str:
        return f"Uploader of {self.submission}"
