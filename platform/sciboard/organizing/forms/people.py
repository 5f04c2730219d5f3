from django import forms

from sciboard.organizing.forms.times import ZonedForm, time_field


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=500)


class GrantForm(ZonedForm):
    extra_submissions = forms.IntegerField(
        min_value=0, max_value=10**6, help_text="In all, beyond the daily and the total quota."
    )
    closes_at = time_field("Later deadline", "Empty to keep to the phase's own.")


class MailForm(forms.Form):
    subject = forms.CharField(max_length=150)
    body = forms.CharField(label="Message", max_length=20_000, widget=forms.Textarea)
