"""The pages of the people who judge."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.rules import is_organizer
from sciboard.errors import Declined
from sciboard.studies import people
from sciboard.studies.answer_verdicts import note_shown, void_judgments
from sciboard.studies.human_performance import ABSTENTIONS
from sciboard.studies.judging import judge
from sciboard.studies.judgment_forms import FORMS, JudgmentForm
from sciboard.studies.models import Assignment, Kind, Person, Study
from sciboard.studies.rules import is_barred_from_study, study_places
from sciboard.studies.screens import screens_of
from sciboard.studies.validation import needs_figure_page
from sciboard.submissions.answers import answers_to
from sciboard.web.forms import errors_shown_on

_NUMBERS_ON_A_PAGE = 1000


@never_cache
@login_required
def own_studies(request: SignedInRequest) -> HttpResponse:
    places = study_places(request.user).select_related("study__competition")
    context = {
        "places": places.annotate(
            assigned=Count("assignments"), done=Count("assignments__judged_at")
        ).order_by("-pk"),
        "invitations": people.invitations_for(request.user).select_related("study__competition"),
    }
    return render(request, "studies/own.html", context)


@never_cache
def invitation_page(request: HttpRequest, key: str) -> HttpResponse:
    person, viewer = get_object_or_404(Person, key=key), request.user
    if person.user == viewer:
        return redirect("study", person.study_id)
    if not people.open_invitations().contains(person):
        return render(request, "studies/invitation.html", status=410)
    if request.method == "POST" and viewer.is_authenticated:
        try:
            people.accept(person=person, user=viewer)
        except Declined as reason:
            messages.error(request, str(reason))
        else:
            return redirect("study", person.study_id)
    return render(request, "studies/invitation.html", {"study": person.study})


@never_cache
@login_required
def start_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person = own_place(request, pk)
    context = {
        "study": person.study,
        **_tasks(person, request.GET.get("page")),
        "void": void_judgments(person),
        "is_organizer": is_organizer(request.user, person.study.competition),
    }
    return render(request, "studies/start.html", context)


def _tasks(person: Person, page: str | None) -> dict[str, object]:
    """The person's items, or in a validation their figures."""
    if person.study.kind == Kind.VALIDATION:
        screens = screens_of(person)
        main = [one for one in screens if not one.is_trial]
        return {
            "trial": [one for one in screens if one.is_trial],
            "page": Paginator(main, _NUMBERS_ON_A_PAGE).get_page(page),
            "unfinished": next((one for one in screens if not one.judged_at), None),
            "done": sum(bool(one.judged_at) for one in screens),
            "total": len(screens),
        }
    assignments = person.assignments.defer("judgment")
    return {
        "page": Paginator(assignments, _NUMBERS_ON_A_PAGE).get_page(page),
        "unfinished": assignments.filter(judged_at=None).first(),
        "done": assignments.exclude(judged_at=None).count(),
        "total": assignments.count(),
    }


@never_cache
@login_required
def item_page(request: SignedInRequest, study_pk: int, pk: int) -> HttpResponse:
    person = own_place(request, study_pk)
    assignment = get_object_or_404(person.assignments, pk=pk)
    study = assignment.study = person.study
    if study.kind == Kind.VALIDATION and needs_figure_page(assignment):
        if request.method == "POST":
            messages.error(
                request, "Nothing was saved. This question is judged with its figure, on this page."
            )
        return redirect("study_figure", study.pk, pk)
    own = person.assignments.all()
    unfinished = own.filter(judged_at=None)
    if assignment.answer:
        note_shown(assignment.answer, study)
    form = FORMS[study.kind](request.POST if request.method == "POST" else None, assignment)
    if form.is_valid() and _saved(form, assignment, person):
        # An item whose judgment was taken back stays on the screen.
        following = unfinished.filter(pk__gte=pk).first() or unfinished.first()
        return redirect(following) if following else redirect("study", study.pk)
    number = own.filter(pk__lte=pk).count()
    context = {
        "study": study,
        "assignment": assignment,
        "form": form,
        "item": _display(assignment, number),
        "number": number,
        "progress": own.aggregate(assigned=Count("pk"), done=Count("judged_at")),
        "previous": own.filter(pk__lt=pk).last(),
        "following": own.filter(pk__gt=pk).first(),
    }
    if not study.shows_gold:
        saved = assignment.judgment.get("abstention", "")
        context |= {"abstentions": ABSTENTIONS, "abstention": ABSTENTIONS.get(saved)}
    if study.run:
        context["gold"] = assignment.item.answers
        context["answers"] = answers_to(assignment.item_id, study.run)
    if assignment.answer:
        after = unfinished.filter(pk__gt=pk).first()
        context |= {
            "gold": assignment.item.answers,
            "answers": [assignment.answer.text],
            "skip_to": after.get_absolute_url() if after else reverse("study", args=[study.pk]),
        }
    return render(request, "studies/item.html", context)


def own_place(request: SignedInRequest, study_pk: int) -> Person:
    person = get_object_or_404(study_places(request.user), study=get_object_or_404(Study, pk=study_pk))
    if is_barred_from_study(request.user, person.study):
        raise Http404
    return person


def _saved(form: JudgmentForm, assignment: Assignment, person: Person) -> bool:
    with errors_shown_on(form):
        judge(
            assignment=assignment,
            person=person,
            judgment=form.judgment(),
            version=form.cleaned_data["version"],
        )
        return True
    form.catch_up()
    return False


def _display(assignment: Assignment, number: int) -> ItemDisplay:
    """Under its number, since an id can hint at the answer. An answer form lists the options itself."""
    study = assignment.study
    [display] = item_displays(study.split, [assignment.item])
    view = display.view if study.shows_gold else replace(display.view, options=())
    return replace(display, id=str(number), view=view)
