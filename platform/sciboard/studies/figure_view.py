"""The page on which a person validates a figure and its questions."""

from collections import Counter
from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.studies.figure_form import FigureForm, QuestionForm
from sciboard.studies.judging import judge_figure
from sciboard.studies.models import Kind, Person, Study
from sciboard.studies.screens import screens_of
from sciboard.studies.views import own_place
from sciboard.web.forms import errors_shown_on
from scoring import ItemView
from scoring.drafting.questions import TYPES

_TYPES_OFFERED = 40


@never_cache
@login_required
def figure_page(request: SignedInRequest, study_pk: int, pk: int) -> HttpResponse:
    """That of any of the figure's assignments."""
    person = own_place(request, study_pk)
    study = person.study
    if study.kind != Kind.VALIDATION:
        return redirect(get_object_or_404(person.assignments, pk=pk))
    screens = screens_of(person)
    if (at := next((n for n, one in enumerate(screens) if pk in one.assignment_ids), None)) is None:
        raise Http404
    screen = screens[at]
    unfinished = [one for one in (*screens[at + 1 :], *screens[:at]) if not one.judged_at]
    trial_left = [one for one in unfinished if one.is_trial]
    if trial_left and not (screen.is_trial or study.is_closed):
        messages.info(request, "The trial round comes first.")
        return redirect(trial_left[0])
    assignments = list(person.assignments.filter(pk__in=screen.assignment_ids))
    for assignment in assignments:
        assignment.study = study
    form = FigureForm(request.POST if request.method == "POST" else None, assignments)
    if form.are_all_valid() and _saved(form, person):
        if screen.is_trial and not (trial_left or screen.judged_at):
            messages.success(request, "The trial round is done. From here on, your judgments count.")
        return redirect((trial_left or unfinished)[0]) if unfinished else redirect("study", study.pk)
    in_round = [one for one in screens if one.is_trial == screen.is_trial]
    number = in_round.index(screen) + 1
    displays = item_displays(study.split, [one.item for one in form.questions])
    figure = replace(displays[0].view, question="", options=(), context="")
    context = {
        "study": study,
        "screen": screen,
        "form": form,
        "item": replace(displays[0], id=str(number), view=figure),
        "questions": [
            (one, _read_only_part(one, display, figure))
            for one, display in zip(form.questions, displays, strict=True)
        ],
        "number": number,
        "total": len(in_round),
        "done": sum(bool(one.judged_at) for one in in_round),
        "previous": screens[at - 1] if at else None,
        "following": screens[at + 1] if at + 1 < len(screens) else None,
        "figure_types": _common_figure_types(study),
        "script_facts": {
            "forms": {name: one.form.name for name, one in TYPES.items()},
            "otherTypes": form.other_types,
            "unanswerable": study.benchmark.unanswerable,
        },
    }
    return render(request, "studies/figure.html", context)


def _saved(form: FigureForm, person: Person) -> bool:
    with errors_shown_on(form):
        judge_figure(person=person, judgments=form.judgments())
        return True
    form.catch_up()
    return False


def _read_only_part(form: QuestionForm, display: ItemDisplay, figure: ItemView) -> ItemDisplay | None:
    """What neither the figure nor the question's form shows."""
    view = ItemView(
        question="" if "text" in form.fields else display.view.question,
        caption="" if display.view.caption == figure.caption else display.view.caption,
        context=display.view.context,
        options=() if form.question else display.view.options,
    )
    return None if view == ItemView(question="") else replace(display, images=[], view=view)


def _common_figure_types(study: Study) -> list[str]:
    values = (item.fields.get(study.benchmark.figure_type_field) for item in study.items.values())
    counts = Counter(value for value in values if value and isinstance(value, str))
    return [name for name, _ in counts.most_common(_TYPES_OFFERED)]
