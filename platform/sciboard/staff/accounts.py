"""Adding an account, and changing its address or its rights."""

from django.db import transaction

from sciboard.account_deletion.deleting import lock_with_peers, obstacles_to_deletion, obstacles_to_demotion
from sciboard.accounts.models import User
from sciboard.accounts.ownership import drop_claims, owner_of
from sciboard.accounts.users import clean_address
from sciboard.competitions.models import Competition
from sciboard.competitions.running import check_may_organize
from sciboard.errors import Declined


@transaction.atomic
def save_account(*, user: User) -> None:
    stored = None
    if user.pk:
        lock_with_peers(user)
        stored = User.objects.get(pk=user.pk)
        _check_rights(stored, user)
    if stored is None or stored.email != user.email:
        user.email = clean_address(user.email)
        if owner_of(user.email) not in (None, stored):
            raise Declined(f"{user.email} belongs to another account.")
        drop_claims(user.email, except_of=user.pk)
    user.save()


def _check_rights(before: User, after: User) -> None:
    obstacles = []
    if before.is_active and not after.is_active:
        obstacles = obstacles_to_deletion(before)
    elif before.is_staff and not (after.is_staff and after.is_superuser):
        obstacles = obstacles_to_demotion(before)
    if obstacles:
        raise Declined(" ".join(obstacles))
    if after.is_superuser and not before.is_superuser:
        # A superuser organizes every competition.
        for competition in Competition.objects.filter(teams__memberships__user=before).exclude(
            organizers=before
        ):
            check_may_organize(before, competition)
