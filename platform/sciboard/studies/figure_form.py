"""The form of a validation's screen: the figure, each of its questions, and those that it lacks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from sciboard.review.item_change import field_text
from sciboard.studies.judgment_forms import JudgmentForm, line_field, lines_field, lines_of
from sciboard.studies.models import Assignment
from sciboard.studies.screens import figure_items
from sciboard.studies.validation import (
    COMPOUND_FIELD,
    FIGURE,
    QUESTION,
    SUBFIGURES_FIELD,
    Judgment,
    as_edited,
    editable_fields,
    missing_ids,
)
from scoring import Item
from scoring.drafting.questions import (
    LETTERS,
    TYPES,
    BrokenRule,
    Form,
    Question,
    QuestionType,
    check_subfigures,
    checked,
    has_question_types,
)
from scoring.drafting.records import TYPE_FIELD, is_placeholder, question_fields, question_of


def _text(typed: str) -> str:
    return "\n".join(lines_of(typed))


def _as_typed(question: Question) -> Question:
    """As it comes back from a form in which nothing was touched."""
    options = tuple(map(_text, question.options))
    answers = tuple(lines_of("\n".join(question.answers)))
    return Question(question.type, _text(question.text), answers, options if any(options) else ())


class _WordingForm(forms.Form):
    """A question's text, options and answers, under the rules of its type."""

    use_required_attribute = False

    def add_wording(self, text: str | None, answers: Sequence[str], options: Sequence[str] | None) -> None:
        """`text` and `options` are None where they cannot be edited."""
        if text is not None:
            self.fields["text"] = lines_field("Question", initial=text, required=False)
        padded = () if options is None else (*options, *[""] * (len(LETTERS) - len(options)))
        for at, option in enumerate(padded):
            self.fields[f"option{at}"] = lines_field(chr(ord("A") + at), initial=option, required=False)
        self.fields["answers"] = lines_field("Answer", initial="\n".join(answers), required=False)
        for name, field in self.fields.items():
            if name == "answers" or name.startswith("option"):
                field.widget.attrs["rows"] = 1 + str(field.initial).count("\n")

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("option")]

    def typed(self, question_type: QuestionType) -> Question:
        given = self.cleaned_data
        options = [given[field.name] for field in self.option_fields]
        while len(options) > len(LETTERS) and not options[-1]:
            options.pop()
        return _as_typed(Question(question_type, given["text"], (given["answers"],), tuple(options)))

    def checked_or_marked(self, question: Question) -> Question:
        try:
            return checked(question)
        except BrokenRule as rule:
            self.add_error(rule.part if rule.part in self.fields else None, str(rule))
            return question


class QuestionForm(JudgmentForm, _WordingForm):
    def __init__(self, data: QueryDict | None, assignment: Assignment, *, is_figure_rejected: bool) -> None:
        prefix = f"q{assignment.pk}"
        # A question that was assigned after the page was opened has to be seen before it is confirmed.
        super().__init__(data if data and f"{prefix}-version" in data else None, assignment, prefix)
        self.assignment, self._is_figure_rejected = assignment, is_figure_rejected
        #: What differs from the gold, once the form is valid.
        self._edits: dict[str, Any] = {"answers": [], "fields": {}}

    def prepare(self, saved: Judgment) -> None:
        self.shown = as_edited(self.item, saved)
        self.is_placeholder = is_placeholder(self.item)
        self.question = question_of(self.shown) if has_question_types(self.benchmark) else None
        if question := self.question:
            types = [(one.name, one.label) for one in TYPES.values()]
            self.fields["type"] = forms.ChoiceField(label="Type", choices=types, initial=question.type.name)
            self.add_wording(question.text, question.answers, question.options)
        else:
            text = editable_fields(self.benchmark, self.shown).get(self.benchmark.question_field)
            self.add_wording(text, self.shown.answers, None)
        self.fields["rejected"] = forms.BooleanField(
            label="Reject", required=False, initial=saved.get("rejected") == QUESTION
        )
        self.fields["comment"] = line_field("Comment", initial=saved.get("comment"))

    @property
    def broken_rule(self) -> str:
        """One that the question broke before anything was typed."""
        try:
            if self.question and not (self.is_placeholder or self.errors):
                checked(self.question)
        except BrokenRule as rule:
            return str(rule)
        return ""

    @property
    def type_name(self) -> str | None:
        """That under which it stays in the figure, as the form now has it."""
        return self["type"].value() if self.question and not self["rejected"].value() else None

    def clean(self) -> None:
        if self.errors or self._is_figure_rejected or self.cleaned_data["rejected"]:
            return
        if self.question and (original := question_of(self.item)):
            self._clean_typed(_as_typed(original), _as_typed(self.question))
        else:
            self._clean_plain()

    def _clean_typed(self, original: Question, shown: Question) -> None:
        question = typed = self.typed(TYPES[self.cleaned_data["type"]])
        if self.is_placeholder and not typed.text:
            self.add_error("text", "Write this question, or reject it.")
        elif self.study.is_on_drafts or typed not in (original, shown):
            question = self.checked_or_marked(typed)
        if typed.answers and (typed.type.form, typed.answers) == (original.type.form, original.answers):
            # The gold's own spelling of an answer that nobody touched is no edit, unless its form changed.
            question = replace(question, answers=original.answers)
        old = question_fields(original)
        self._edits = {
            "answers": [] if question.answers == original.answers else list(question.answers),
            "fields": {name: new for name, new in question_fields(question).items() if new != old[name]},
        }

    def _clean_plain(self) -> None:
        given, name = self.cleaned_data, self.benchmark.question_field
        if (answers := lines_of(given["answers"])) != lines_of("\n".join(self.item.answers)):
            self._edits["answers"] = answers
            if not answers:
                self.add_error("answers", "The answer is empty.")
        if "text" in given and (text := _text(given["text"])) != _text(self.item.fields[name]):
            self._edits["fields"] = {name: text}
            if not text:
                self.add_error("text", "The question is empty.")

    def judgment(self) -> dict[str, Any]:
        judgment = {**self._edits, "comment": self.cleaned_data["comment"]}
        if self._is_figure_rejected or self.cleaned_data["rejected"]:
            judgment["rejected"] = FIGURE if self._is_figure_rejected else QUESTION
        return judgment


class MissingForm(_WordingForm):
    """For a type that the figure lacks. It may stay blank."""

    def __init__(self, data: QueryDict | None, kind: QuestionType, item_id: str, saved: Item | None) -> None:
        super().__init__(data, prefix=f"new{list(TYPES).index(kind.name)}")
        self.type, self._item_id = kind, item_id
        self.question = (saved and question_of(saved)) or Question(kind, "")
        options = self.question.options if kind.form == Form.CHOICE else None
        self.add_wording(self.question.text, self.question.answers, options)
        #: Set once the figure's other questions are known.
        self.is_lacking = True

    @property
    def is_written(self) -> bool:
        return any(str(field.value() or "").strip() for field in self)

    def clean(self) -> None:
        if self.errors or not self.is_written:
            return
        if not self.is_lacking:
            raise forms.ValidationError("The figure has a question of this type. Reject that, or clear this.")
        self.question = self.checked_or_marked(self.typed(self.type))

    def added(self) -> dict[str, Any]:
        question = self.question
        return {"id": self._item_id, "answers": list(question.answers), "fields": question_fields(question)}


class FigureForm(forms.Form):
    use_required_attribute = False

    def __init__(self, data: QueryDict | None, assignments: Sequence[Assignment]) -> None:
        super().__init__(data, prefix="figure")
        self.study = assignments[0].study
        first = next((one for one in assignments if "rejected" not in one.judgment), assignments[0])
        was_rejected = any(one.judgment.get("rejected") == FIGURE for one in assignments)
        self.fields["rejected"] = forms.BooleanField(
            label="Reject the whole figure", required=False, initial=was_rejected
        )
        self.is_rejected = bool(self["rejected"].value())
        self._original = first.item
        self._add_figure_fields(as_edited(first.item, first.judgment))
        self.questions = [QuestionForm(data, one, is_figure_rejected=self.is_rejected) for one in assignments]
        if all(one.question for one in self.questions):
            # The same order on every screen, whatever types the person has given them.
            self.questions.sort(key=lambda one: list(TYPES).index(one.item.fields[TYPE_FIELD]))
        self._add_missing(data, assignments)

    def _add_figure_fields(self, shown: Item) -> None:
        benchmark = self.study.benchmark
        figure_type = editable_fields(benchmark, shown).get(benchmark.figure_type_field)
        if figure_type is not None or self.study.is_on_drafts:
            self.fields["type"] = line_field("Figure type", initial=" ".join((figure_type or "").split()))
            self.fields["type"].widget.attrs["list"] = "figure-types"
        if has_question_types(benchmark):
            is_compound, count = _subfigures(shown)
            self.fields["compound"] = forms.BooleanField(
                label="Compound", required=False, initial=is_compound
            )
            self.fields["subfigures"] = forms.IntegerField(label="Subfigures", required=False, initial=count)

    def _add_missing(self, data: QueryDict | None, assignments: Sequence[Assignment]) -> None:
        figure, own = figure_items(self.study, assignments[0].item_id), {one.item_id for one in assignments}
        saved = {
            added["id"]: Item(added["id"], tuple(added["answers"]), added["fields"])
            for one in assignments
            for added in one.judgment.get("added", ())
        }
        self.missing = [
            MissingForm(data, TYPES[name], item_id, saved.get(item_id))
            for name, item_id in missing_ids(self.study, figure).items()
        ]
        #: Of the figure's questions that are not on this screen.
        self.other_types = [str(item.fields.get(TYPE_FIELD)) for item in figure if item.id not in own]
        present = {*self.other_types, *(one.type_name for one in self.questions)}
        for form in self.missing:
            form.is_lacking = form.type.name not in present

    @property
    def broken_rule(self) -> str:
        """One that the figure broke before anything was typed."""
        try:
            if "compound" in self.fields and self["subfigures"].initial is not None and not self.errors:
                check_subfigures(self["compound"].initial, self["subfigures"].initial)
        except BrokenRule as rule:
            return str(rule)
        return ""

    def clean(self) -> None:
        given, is_strict = self.cleaned_data, self.study.is_on_drafts
        if self.errors or self.is_rejected:
            return
        if given.get("type") == "" and (is_strict or "type" in self.changed_data):
            self.add_error("type", "Give the figure’s type.")
        if "compound" in given and (
            is_strict or (given["compound"], given["subfigures"]) != _subfigures(self._original)
        ):
            try:
                check_subfigures(given["compound"], given["subfigures"] or 0)
            except BrokenRule as rule:
                self.add_error("subfigures", str(rule))

    def are_all_valid(self) -> bool:
        parts = [self, *self.questions, *([] if self.is_rejected else self.missing)]
        return all([part.is_valid() for part in parts])  # noqa: C419 (each must show its errors)

    def judgments(self) -> list[tuple[Assignment, Judgment, int]]:
        """As `judge_figure` takes them."""
        judgments = [form.judgment() for form in self.questions]
        for form, judgment in zip(self.questions, judgments, strict=True):
            if "rejected" not in judgment:
                judgment["fields"] = judgment["fields"] | self._figure_edits(form)
        if not self.is_rejected and (written := [one.added() for one in self.missing if one.is_written]):
            judgments[0]["added"] = written
            # They may be all that is left of the figure.
            for added in written:
                added["fields"] |= self._figure_edits(self.questions[0])
        return [
            (form.assignment, judgment, form.cleaned_data["version"])
            for form, judgment in zip(self.questions, judgments, strict=True)
        ]

    def catch_up(self) -> None:
        for form in self.questions:
            form.catch_up()

    def _figure_edits(self, form: QuestionForm) -> dict[str, Any]:
        """For one item. Where the figure's items differ, an untouched box leaves each as it is."""
        given, item, name = self.cleaned_data, form.item, self.study.benchmark.figure_type_field
        edits: dict[str, Any] = {}
        if "type" in given:
            was_edited = self["type"].initial != _figure_type(self._original, name)
            new = (
                given["type"] if was_edited or "type" in self.changed_data else _figure_type(form.shown, name)
            )
            if new != _figure_type(item, name):
                edits[name] = new
        typed = given.get("compound"), given.get("subfigures")
        if "compound" in given and typed != _subfigures(self._original):
            is_compound, count = _subfigures(item)
            if typed[0] != is_compound:
                edits[COMPOUND_FIELD] = typed[0]
            if typed[1] != count:
                is_number = isinstance(item.fields.get(SUBFIGURES_FIELD), int)
                edits[SUBFIGURES_FIELD] = typed[1] if is_number else str(typed[1])
        return edits


def _figure_type(item: Item, name: str) -> str:
    return " ".join(field_text(item.fields.get(name)).split())


def _subfigures(item: Item) -> tuple[bool, int | None]:
    """Whether it is compound, and how many it has. Gold from a CSV file has both as text."""
    is_compound = field_text(item.fields.get(COMPOUND_FIELD)).strip().lower() in {"yes", "true", "1"}
    with suppress(ValueError):
        return is_compound, int(field_text(item.fields.get(SUBFIGURES_FIELD)).removesuffix(".0"))
    return is_compound, None
