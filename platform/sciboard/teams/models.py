import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Competition, Phase
from sciboard.text import NAME_LENGTH, single_line


class Team(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting approval"
        ACTIVE = "active", "Active"
        DISQUALIFIED = "disqualified", "Disqualified"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=NAME_LENGTH)
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "name"], name="unique_team_name")]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    #: The team's, repeated so that the database can hold each person to one team in it.
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    joined_at = models.DateTimeField(default=timezone.now)
    full_name = models.CharField(max_length=200, blank=True, default="", db_default="")
    affiliation = models.CharField(max_length=200, blank=True, default="", db_default="")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_team_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class Question(models.Model):
    """What the organizers ask each team when it registers."""

    class Kind(models.TextChoices):
        TEXT = "text", "Text"
        CHOICE = "choice", "A choice"
        YES_NO = "yes_no", "Yes or no"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="questions")
    text = models.CharField(max_length=300)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TEXT)
    #: One on each line.
    choices = models.TextField(blank=True)
    is_required = models.BooleanField(default=False)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def options(self) -> list[str]:
        if self.kind == self.Kind.YES_NO:
            return ["yes", "no"]
        return list(dict.fromkeys(filter(None, map(single_line, self.choices.splitlines()))))


class Answer(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    text = models.TextField()
    #: It can be personal, so it goes with this account.
    given_by = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "question"], name="unique_answer")]

    def __str__(self) -> str:
        return f"Answer of {self.team} to “{self.question}”"


def new_invitation_key() -> str:
    return secrets.token_hex(16)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(ended=False, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """Lets whoever holds its link join the team, once."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=32, unique=True, default=new_invitation_key, editable=False)
    #: Whom it is meant for. They may sign up with another address.
    email = models.EmailField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    #: Accepted or revoked.
    ended = models.BooleanField(default=False)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Invitation to {self.team}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.key])


class TermsAcceptance(models.Model):
    """Kept when the terms change, and when the person leaves their team."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey(User, models.CASCADE, related_name="acceptances")
    text = models.TextField()
    accepted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.user} accepted the terms of {self.competition}"


class Grant(models.Model):
    """What an organizer grants one team beyond a phase's rules."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="grants")
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="grants")
    extra_submissions = models.PositiveIntegerField(default=0)
    closes_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "teams_allowance"
        constraints = [models.UniqueConstraint(fields=["team", "phase"], name="unique_allowance")]

    def __str__(self) -> str:
        return f"{self.team} in {self.phase}"
