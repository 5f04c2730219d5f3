from collections.abc import Mapping
from functools import cached_property

from django.db import models
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.gold import current_version, items_by_id
from sciboard.competitions.models import Competition, GoldVersion, Part, Phase, Split
from sciboard.errors import Declined
from sciboard.submissions.models import ReferenceRow, Submission
from sciboard.teams.models import new_invitation_key
from sciboard.text import NAME_LENGTH
from scoring import Benchmark, Item
from scoring.datasets.drafted import status_of


class Kind(models.TextChoices):
    HUMAN = "human", "Human performance"
    ERRORS = "errors", "Error analysis"
    VALIDATION = "validation", "Gold validation"
    ANSWERS = "answers", "Answer judging"


class Order(models.TextChoices):
    RANDOM = "random", "A seeded random sample"
    RANKING = "ranking", "Those that could change the ranking first"


SHOWING_GOLD = (Kind.ERRORS, Kind.VALIDATION, Kind.ANSWERS)


class Study(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="studies")
    split = models.ForeignKey(Split, models.RESTRICT, related_name="studies")
    #: Only a validation can do without.
    phase = models.ForeignKey(Phase, models.RESTRICT, null=True, related_name="studies")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=NAME_LENGTH)
    guidelines = models.TextField(blank=True)
    is_closed = models.BooleanField(default=False)

    #: The items that it takes, as `breakdown:category`.
    categories = models.JSONField(default=list)
    sample_figures = models.PositiveIntegerField(null=True)
    seed = models.PositiveIntegerField(default=1)
    overlap_percent = models.PositiveSmallIntegerField(default=0)
    overlap_people = models.PositiveSmallIntegerField(default=2)
    #: How many figures of a validation everybody judges first, for practice.
    trial_figures = models.PositiveSmallIntegerField(default=0)
    #: The version that its items were chosen from. Empty until then.
    gold = models.ForeignKey(GoldVersion, models.RESTRICT, null=True, related_name="+")

    #: The run of an error analysis, and each error type's name and description.
    run = models.ForeignKey(Submission, models.RESTRICT, null=True, related_name="studies")
    error_types = models.JSONField(default=list)
    #: What the answers of a human-performance study last became.
    row = models.OneToOneField(ReferenceRow, models.SET_NULL, null=True, related_name="+")

    #: A study of answers takes this many items of the part, in this order. Other kinds have no order.
    order = models.CharField(max_length=10, choices=Order, blank=True)
    sample_items = models.PositiveIntegerField(null=True)
    part = models.CharField(max_length=10, choices=Part, default=Part.ALL)
    #: Names it in the pool. Random, since a pool can move to a site whose studies have the same keys.
    pool_name = models.CharField(max_length=8, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("organize_study", args=[self.competition.slug, self.pk])

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.split.benchmark

    @property
    def board_phase(self) -> Phase:
        """For the kinds that score answers or read runs."""
        if self.phase is None:
            raise Declined("This study is on no phase.")
        return self.phase

    @cached_property
    def is_on_drafts(self) -> bool:
        """Then its edits apply in bulk, and not through the review queue."""
        return self.kind == Kind.VALIDATION and any(
            status_of(self.benchmark, one) for one in self.items.values()
        )

    @property
    def standing_row(self) -> ReferenceRow | None:
        return None if self.row is None or self.row.is_removed else self.row

    @property
    def shows_gold(self) -> bool:
        return self.kind in SHOWING_GOLD

    @property
    def shows_hidden_gold(self) -> bool:
        return self.shows_gold and not self.split.gold_is_public

    @property
    def is_random_sample(self) -> bool:
        return self.order == Order.RANDOM

    @property
    def awaits_answers(self) -> bool:
        return self.kind == Kind.ANSWERS and not self.gold_id

    @cached_property
    def items(self) -> Mapping[str, Item]:
        """All of the split's, by id. Answers are judged by today's gold, as other verdicts are void."""
        chosen = items_by_id(self.gold or current_version(self.split))
        if self.kind != Kind.ANSWERS or self.gold_id == self.split.gold_id:
            return chosen
        return {**chosen, **items_by_id(current_version(self.split))}

    @property
    def active_people(self) -> models.QuerySet["Person"]:
        return self.people.filter(is_removed=False).exclude(has_joined=True, user=None)

    @property
    def main_round(self) -> models.QuerySet["Assignment"]:
        return self.assignments.filter(is_trial=False)

    @property
    def judged(self) -> models.QuerySet["Assignment"]:
        return self.main_round.exclude(judged_at=None)


class Person(models.Model):
    """A place in a study. Items can be assigned to it before somebody accepts its invitation."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="people")
    number = models.PositiveIntegerField()
    #: Whom the invitation is meant for, until it is accepted. They may sign up with another address.
    email = models.EmailField(blank=True)
    key = models.CharField(max_length=32, unique=True, default=new_invitation_key)
    has_joined = models.BooleanField(default=False)
    #: Empty again if the account is deleted.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="study_places")
    is_removed = models.BooleanField(default=False)
    #: Every figure whose gold was ever open to them, including those since assigned to others.
    figures_shown = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_place_each")]

    def __str__(self) -> str:
        return self.user.email if self.user else self.email or self.alias

    @property
    def alias(self) -> str:
        return f"Person {self.number}"


class GatheredAnswer(models.Model):
    """A text that one run or several gave for an item, as it stood when the study gathered it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="answers")
    number = models.PositiveIntegerField()
    item_id = models.TextField()
    gold_key = models.CharField(max_length=20)
    text = models.TextField()
    is_accepted_by_rules = models.BooleanField()
    is_accepted_by_model = models.BooleanField(null=True)
    was_shown = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Answer {self.number} in {self.study}"


class GatheredRun(models.Model):
    """A run as it stood then. A model's later verdicts would miss the sample, and bias the estimate."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    #: The part's items, those that the run did not leave blank, and those that counted as right.
    items = models.PositiveIntegerField()
    answered = models.PositiveIntegerField()
    right = models.FloatField()
    #: For each of its items in the study: `[repeats, [[an answer's number, whether it counted as right]]]`.
    answers = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.submission} in {self.study}"


class Assignment(models.Model):
    """One item for one person to judge. Their keys are in the order in which they are shown."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    #: Empty while nobody can take it.
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="assignments")
    item_id = models.TextField()
    #: In a study of answers, the one to judge.
    answer = models.ForeignKey(GatheredAnswer, models.CASCADE, null=True, related_name="+")
    figure = models.TextField()
    #: Counts the people who judge the figure, from 0.
    reading = models.PositiveSmallIntegerField()
    #: In the trial round. It is never reassigned, and its judgment changes no gold.
    is_trial = models.BooleanField(default=False)
    judgment = models.JSONField(default=dict)
    judged_at = models.DateTimeField(null=True)
    #: Counts the saves, so that a stale tab cannot overwrite a newer judgment.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.item_id} in {self.study}"

    def get_absolute_url(self) -> str:
        return reverse("study_item", args=[self.study_id, self.pk])

    @property
    def item(self) -> Item:
        return self.study.items[self.item_id]


class FigureRecord(models.Model):
    """What organizers did with the judgments on one drafted figure. It names versions of it by digests."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="figure_records")
    figure = models.TextField()
    #: The version that an organizer chose, and the gold's at that time.
    chosen = models.CharField(max_length=32, blank=True)
    chosen_over = models.CharField(max_length=32, blank=True)
    #: Those that the study has put into the gold, which it may therefore replace.
    applied = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "figure"], name="one_record_each")]

    def __str__(self) -> str:
        return f"{self.figure} in {self.study}"
