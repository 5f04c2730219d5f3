from typing import Any

from django import forms

from sciboard.competitions.models import Competition
from scoring import Option, benchmark_names, benchmark_options, get_benchmark
from scoring.benchmarks.options import split_list

_OPTION = "option_"
_FIRST = "first_"


def slug_field(label: str, help_text: str, **arguments: Any) -> forms.SlugField:
    return forms.SlugField(label=label, max_length=50, help_text=help_text, **arguments)


def markdown_field(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        widget=forms.Textarea({"rows": 12}),
        help_text=f"{help_text} In Markdown: ## Heading, **bold**, [text](https://example.org), "
        "$x^2$, ![description](uploaded-image.png).",
    )


class BenchmarkForm(forms.Form):
    benchmark = forms.ChoiceField(
        choices=lambda: [(name, _described(name)) for name in benchmark_names()], widget=forms.RadioSelect
    )


class TrackForm(forms.Form):
    """Asks for the options that the benchmark declares."""

    slug = slug_field("Name of the track", "Letters, digits and hyphens.")

    def __init__(self, *arguments: Any, benchmark_name: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.declared = benchmark_options(benchmark_name)
        for option in self.declared:
            if option.first_label:
                self.fields[_FIRST + option.name] = _first_choice_field(option)
            self.fields[_OPTION + option.name] = option_field(option)

    @property
    def first_option(self) -> str | None:
        return next((name for name in self.fields if name.startswith((_FIRST, _OPTION))), None)

    @property
    def options(self) -> dict[str, str]:
        return {option.name: text for option in self.declared if (text := self._text_of(option))}

    def _text_of(self, option: Option) -> str:
        given = self.cleaned_data[_OPTION + option.name]
        if isinstance(given, str):
            return given
        return ",".join(dict.fromkeys(filter(None, [self.cleaned_data.get(_FIRST + option.name), *given])))


class NewCompetitionForm(TrackForm):
    title = forms.CharField(label="Title of the competition", max_length=200)
    slug = slug_field("Short name", "Part of every address, such as figure-qa-2027. It cannot change later.")
    field_order = ["title", "slug"]


class DescriptionForm(forms.Form):
    title = forms.CharField(max_length=200)
    summary = forms.CharField(max_length=400, required=False, help_text="The task, in a sentence or two.")
    description = markdown_field("Front page", "The call for participation.")
    terms = markdown_field("Terms", "What every member of a team accepts.")


class AccessForm(forms.Form):
    visibility = forms.ChoiceField(choices=Competition.Visibility, widget=forms.RadioSelect)
    registration = forms.ChoiceField(choices=Competition.Registration, widget=forms.RadioSelect)
    allow_list = forms.CharField(
        label="Allow-list",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One address or domain on each line, such as example.org. A domain covers its subdomains.",
    )


class AnnouncementForm(forms.Form):
    title = forms.CharField(max_length=200)
    body = markdown_field("Text")


class MailedAnnouncementForm(AnnouncementForm):
    is_mailed = forms.BooleanField(
        label="Also mail it to the teams",
        required=False,
        help_text="To each member who has not turned announcements off. Replies go to your address.",
    )


class PageForm(AnnouncementForm):
    position = forms.IntegerField(min_value=0, max_value=999, help_text="Tabs with lower numbers come first.")


class OrganizerForm(forms.Form):
    email = forms.EmailField(
        label="Address of a co-organizer",
        help_text="They need an account here. They will see the gold, and can do all that you can.",
    )


def _described(name: str) -> str:
    benchmark = get_benchmark(name)
    return f"{benchmark.title}. {benchmark.description}"


def _first_choice_field(option: Option) -> forms.ChoiceField:
    """Ticked boxes have no order."""
    initial = option.default.partition(",")[0]
    return forms.ChoiceField(
        label=option.first_label, choices=option.choices, initial=initial, required=False
    )


def option_field(option: Option) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    if option.choices and option.many:
        initial = list(split_list(option.default))[1 if option.first_label else 0 :]
        return forms.MultipleChoiceField(
            choices=option.choices, initial=initial, widget=forms.CheckboxSelectMultiple, **common
        )
    if option.choices:
        return forms.ChoiceField(choices=option.choices, initial=option.default, **common)
    if option.many:
        common["help_text"] += " Separate several with commas."
    return forms.CharField(initial=option.default, max_length=400, **common)
