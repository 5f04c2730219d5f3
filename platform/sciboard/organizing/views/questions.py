"""What teams are asked when they register."""

from functools import partial

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.organizing.views.base import address, confirmation, form_page, show
from sciboard.teams import questions
from sciboard.teams.models import Question
from sciboard.web.forms import bind


class QuestionForm(forms.Form):
    text = forms.CharField(label="Question", max_length=300)
    kind = forms.ChoiceField(label="Answered with", choices=Question.Kind.choices)
    choices = forms.CharField(
        label="Options",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 4}),
        help_text="For a choice: one on each line.",
    )
    is_required = forms.BooleanField(
        label="Required",
        required=False,
        help_text="A new team has to answer it. Earlier teams are reminded, and can still upload.",
    )
    position = forms.IntegerField(min_value=0, max_value=999, help_text="Lower numbers come first.")


def question_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    listed = competition.questions.annotate(answer_count=Count("answers")).order_by("position", "pk")
    return show(request, competition, "questions", questions=listed)


def edit_question(request: SignedInRequest, competition: Competition, pk: int | None = None) -> HttpResponse:
    question = (
        Question(competition=competition) if pk is None else get_object_or_404(competition.questions, pk=pk)
    )
    return form_page(
        request,
        competition,
        bind(QuestionForm, request, initial=forms.model_to_dict(question)),
        partial(questions.save_question, question=question, actor=request.user),
        heading="New registration question" if pk is None else "Edit the registration question",
        intro="" if pk is None else "The answers that teams have given stay as they are.",
        submit="Save",
        done="The question is saved.",
        back=address("organize_questions", competition),
    )


def remove_question(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    question = get_object_or_404(competition.questions, pk=pk)
    return confirmation(
        request,
        competition,
        partial(questions.remove_question, question=question, actor=request.user),
        heading=f"Remove “{question}”",
        intro=f"Its answers are deleted too: {question.answers.count():,}. Export the teams to keep them.",
        submit="Remove the question",
        done="The question is removed.",
        back=address("organize_questions", competition),
    )
