from django import forms

from sciboard.text import NAME_LENGTH


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=NAME_LENGTH, help_text="Shown on the leaderboard.")
