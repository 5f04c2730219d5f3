"""The questions that teams answer about each run."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.http import Http404, HttpResponse

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.organizing.forms.facts import QuestionForm
from sciboard.organizing.views.base import address, confirmation, form_page, show
from sciboard.submissions.fact_questions import Question, questions_of, remove_question, save_question
from sciboard.web.forms import bind


def question_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return show(request, competition, "facts", questions=questions_of(competition))


def edit(request: SignedInRequest, competition: Competition, fact: str = "") -> HttpResponse:
    old = _find(competition, fact) if fact else None
    initial = asdict(old) | {"choices": "\n".join(old.choices)} if old else {}
    form = bind(QuestionForm, request, initial=initial)
    # Answers are stored under it.
    form.fields["key"].disabled = bool(old)

    def save(**fields: Any) -> None:
        question = Question(**fields)
        save_question(competition=competition, question=question, is_new=not old, actor=request.user)

    return form_page(
        request,
        competition,
        form,
        save,
        heading="Edit the question" if old else "New question",
        submit="Save",
        done="The question is saved.",
        back=address("organize_facts", competition),
    )


def remove(request: SignedInRequest, competition: Competition, fact: str) -> HttpResponse:
    question = _find(competition, fact)
    return confirmation(
        request,
        competition,
        partial(remove_question, competition=competition, key=fact, actor=request.user),
        heading=f"Remove “{question.label}”",
        intro=f"Its answers are no longer shown. They come back if you add a question with the key {fact}.",
        submit="Remove",
        done=f"“{question.label}” is removed.",
        back=address("organize_facts", competition),
    )


def _find(competition: Competition, key: str) -> Question:
    for question in questions_of(competition):
        if question.key == key:
            return question
    raise Http404
