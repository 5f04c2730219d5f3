"""Setting a study up, following it, and taking its results."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Count, Q
from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.contents import missing_image_count
from sciboard.competitions.lookup import find_split_to_correct
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.rules import competition_scope
from sciboard.errors import Declined
from sciboard.jobs.views import show_on_next_page
from sciboard.mail.sending import Letter, send_mail
from sciboard.organizing.views.base import address, button, confirmation, form_page
from sciboard.studies import assignment, exports, forms, people, running
from sciboard.studies.agreement import agreement_in
from sciboard.studies.answer_report import answer_report
from sciboard.studies.human_performance import publish_row, scores_by_person
from sciboard.studies.jobs import last_gathering, queue_gathering
from sciboard.studies.models import Kind, Person, Study
from sciboard.studies.validation_report import changes_in
from sciboard.submissions.references import rows_without_items
from sciboard.submissions.status import status_of
from sciboard.web.addresses import absolute_url
from sciboard.web.downloads import attachment
from sciboard.web.forms import bind

_MAIN_ROUND = Q(assignments__is_trial=False)
_PROGRESS = {
    "assigned": Count("assignments", filter=_MAIN_ROUND),
    "done": Count("assignments__judged_at", filter=_MAIN_ROUND),
}


def study_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    context = {
        "competition": competition,
        "studies": competition.studies.select_related("phase", "split").annotate(**_PROGRESS).order_by("pk"),
        "phases": competition.phases.exclude(split__gold=None),
        "splits": Split.objects.filter(track__competition=competition, phases=None).exclude(gold=None),
        "kinds": Kind.choices,
    }
    return render(request, "studies/list.html", context)


def new_study(request: SignedInRequest, competition: Competition, phase_slug: str, kind: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases.exclude(split__gold=None), slug=phase_slug)
    if kind not in Kind.values:
        raise Http404
    return _start_page(request, competition, phase.split, phase, kind)


def new_validation(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    return _start_page(request, competition, find_split_to_correct(competition, pk), None, Kind.VALIDATION)


def _start_page(
    request: SignedInRequest, competition: Competition, split: Split, phase: Phase | None, kind: str
) -> HttpResponse:
    def start(**fields: Any) -> str:
        study = running.start_study(split=split, phase=phase, kind=kind, actor=request.user, **fields)
        _mail_invitations(request, study, study.people.all())
        return study.get_absolute_url()

    return form_page(
        request,
        competition,
        bind(
            forms.AnswerStudyForm if kind == Kind.ANSWERS else forms.StudyForm,
            request,
            split=split,
            phase=phase,
            kind=kind,
        ),
        start,
        heading=f"{Kind(kind).label} on {phase or split}",
        submit="Start the study",
        done="The study is started.",
        back=address("organize_studies", competition),
    )


def study_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk)
    context = {
        "competition": competition,
        "study": study,
        "people": study.people.select_related("user").annotate(**_PROGRESS).order_by("pk"),
        "unassigned": study.assignments.filter(person=None).count(),
        "missing_images": missing_image_count(study.split),
        "agreement": agreement_in(study) if study.overlap_percent else None,
    }
    if study.kind == Kind.VALIDATION:
        context["changes"] = changes_in(study)
    if study.awaits_answers:
        context["gathering"] = last_gathering(study)
    elif study.kind == Kind.ANSWERS:
        context["report"] = answer_report(study)
    if (row := study.standing_row) and row.submission:
        metrics = [study.benchmark.metric_named(one.name) for one in study.benchmark.metrics]
        context["row_status"] = status_of(row.submission)
        context["has_no_items"] = rows_without_items(study.board_phase).contains(row)
        context["scores"] = [
            (score, [metric.format(score.metrics.get(metric.name)) for metric in metrics])
            for score in scores_by_person(row)
        ]
    return render(request, "studies/study.html", context)


def edit(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk)
    form = bind(forms.TextsForm, request, kind=study.kind, initial=model_to_dict(study))
    save = partial(running.update_study, study=study, actor=request.user)
    return _form_page(
        request, study, form, save, heading=f"Edit {study}", submit="Save", done="The study is saved."
    )


def invite(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk)
    return _form_page(
        request,
        study,
        bind(forms.PeopleForm, request),
        lambda **fields: _mail_invitations(
            request, study, people.invite(study=study, actor=request.user, **fields)
        ),
        heading=f"Invite people to {study}",
        submit="Invite",
        done="They are invited. To give them items, reassign somebody’s unfinished ones.",
    )


def reassign(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk, study__competition=competition)

    def move(to: Iterable[Person]) -> None:
        if not assignment.reassign(person=person, to=to, actor=request.user):
            raise Declined(
                "None of these people may take any: they have the items already, or are barred from them."
            )

    return _form_page(
        request,
        person.study,
        bind(forms.ReassignForm, request, person=person),
        move,
        heading=f"Reassign the unfinished items of {person}",
        intro="Nobody gets an item twice, or both the questions and the gold of a figure. Such items stay.",
        submit="Reassign",
        done="The items are reassigned.",
    )


def remove_person(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk, study__competition=competition)
    return confirmation(
        request,
        competition,
        partial(people.remove_person, person=person, actor=request.user),
        heading=f"Remove {person} from {person.study}",
        intro="Their judgments stay, and their unfinished items go to the others.",
        submit="Remove",
        done=f"{person} is removed.",
        back=person.study.get_absolute_url(),
    )


def publish(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk, kind=Kind.HUMAN)
    return _form_page(
        request,
        study,
        bind(forms.RowForm, request, initial={"name": str(study.row or "Human")}),
        partial(publish_row, study=study, actor=request.user),
        heading=f"Score the answers of {study}",
        intro="Finished figures count. If they are not the whole split, the row says that it is a sample.",
        submit="Score the answers",
        done="The row appears on the leaderboard once it is scored.",
    )


@button("organize_studies")
def assign(request: SignedInRequest, competition: Competition, pk: int) -> str:
    study = get_object_or_404(competition.studies, pk=pk)
    if study.awaits_answers:
        queue_gathering(study=study, actor=request.user)
        return "The answers are being gathered."
    return f"Items assigned: {assignment.assign_items(study=study, actor=request.user):,}."


@button("organize_studies")
def close(request: SignedInRequest, competition: Competition, pk: int) -> str:
    study, is_closed = get_object_or_404(competition.studies, pk=pk), "reopen" not in request.POST
    running.set_closed(study=study, is_closed=is_closed, actor=request.user)
    return "The study is closed." if is_closed else "The study is open again."


def remove(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    study = get_object_or_404(competition.studies, pk=pk)
    return confirmation(
        request,
        competition,
        partial(running.remove_study, study=study, actor=request.user),
        heading=f"Remove the study {study}",
        intro="Its invitations stop working.",
        submit="Remove the study",
        done="The study is removed.",
        back=address("organize_studies", competition),
    )


def export(
    request: SignedInRequest, competition: Competition, pk: int, as_json: bool = False
) -> HttpResponse:
    """The judgments, or with `?report` the report of a study of answers."""
    study, name = get_object_or_404(competition.studies, pk=pk), f"{competition.slug}-study-{pk}"
    to_json, to_csv = exports.judgments_json, exports.judgments_csv
    if "report" in request.GET:
        if study.kind != Kind.ANSWERS:
            raise Http404
        name, to_json, to_csv = f"{name}-report", exports.report_json, exports.report_csv
    if as_json:
        return attachment(f"{name}.json", "application/json", to_json(study))
    return attachment(f"{name}.csv", "text/csv; charset=utf-8", to_csv(study))


def _form_page(request: SignedInRequest, study: Study, *arguments: Any, **context: Any) -> HttpResponse:
    return form_page(request, study.competition, *arguments, back=study.get_absolute_url(), **context)


def _mail_invitations(request: SignedInRequest, study: Study, invited: Iterable[Person]) -> None:
    def letter(person: Person) -> Letter:
        link = absolute_url(request, reverse("study_invitation", args=[person.key]))
        body = render_to_string(
            "studies/invitation.txt", {"study": study, "sender": request.user, "link": link}
        )
        return Letter(person.email, f"Invitation to a study of {study.competition}", body, request.user.email)

    if settings.SENDS_MAIL and (letters := [letter(person) for person in invited if person.email]):
        scope = competition_scope(study.competition_id)
        show_on_next_page(
            request, send_mail(letters, title=f"Invitations to {study}", scope=scope, owner=request.user)
        )
