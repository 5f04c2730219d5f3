from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site

from sciboard.accounts.adapter import AccountAdapter
from sciboard.jobs.views import show_on_next_page
from sciboard.mail.rules import VISITOR_SCOPE
from sciboard.mail.sending import Letter, send_mail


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
