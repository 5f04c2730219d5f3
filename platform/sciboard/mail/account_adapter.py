from typing import Any
from urllib.parse import urlsplit

from allauth.account.models import EmailConfirmation
from django.conf import settings
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site
from django.http import HttpRequest

from sciboard.accounts.adapter import AccountAdapter
from sciboard.jobs.views import show_on_next_page
from sciboard.mail.rules import VISITOR_SCOPE
from sciboard.mail.sending import Letter, send_mail
from sciboard.web.addresses import absolute_url


class MailingAccountAdapter(AccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """The next page says whether the message really went. No sign-up waits for the mail server."""
        if not settings.SENDS_MAIL:
            messages.warning(self.request, "This site sends no mail. Ask its staff for help.")
            return
        shared = {"request": self.request, "email": email, "current_site": get_current_site(self.request)}
        written = self.render_mail(template_prefix, email, shared | context)
        letter = Letter(email, written.subject, written.body)
        job = send_mail([letter], title=f"A link for {email}", scope=VISITOR_SCOPE, owner=None)
        show_on_next_page(self.request, job)

    # Allauth takes a link's host from the request, where a proxy may have put the one behind it.

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: EmailConfirmation) -> str:
        return absolute_url(
            request, urlsplit(super().get_email_confirmation_url(request, emailconfirmation)).path
        )

    def get_reset_password_from_key_url(self, key: str) -> str:
        return absolute_url(self.request, urlsplit(super().get_reset_password_from_key_url(key)).path)
