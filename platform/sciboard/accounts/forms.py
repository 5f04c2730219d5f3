from allauth.account.adapter import get_adapter
from allauth.account.forms import ResetPasswordForm

from sciboard.accounts.ownership import owner_of


class OwnerResetForm(ResetPasswordForm):  # type: ignore[misc]
    """A link to choose a password is only ever for the account that owns the address."""

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        owner = owner_of(email)
        if owner is None or not owner.is_active:
            raise get_adapter().validation_error("unknown_email")
        self.users = [owner]
        return email
