"""Which topics a person gets mail about."""

from django.core.signing import BadSignature, Signer
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.mail.models import OptOut, Topic

_SALT = "sciboard.unsubscribe"


def wanted_topics(user: User) -> list[Topic]:
    unwanted = set(OptOut.objects.filter(user=user).values_list("topic", flat=True))
    return [topic for topic in Topic if topic not in unwanted]


def set_wanted(user: User, topic: Topic, *, is_wanted: bool) -> None:
    if is_wanted:
        OptOut.objects.filter(user=user, topic=topic).delete()
    else:
        OptOut.objects.get_or_create(user=user, topic=topic)


def unsubscribe_path(user: User, topic: Topic) -> str:
    """Its holder can turn that one topic off and on, without signing in."""
    return reverse("unsubscribe", args=[Signer(salt=_SALT, sep=".").sign(f"{user.pk}.{topic.value}")])


def subscription_of(key: str) -> tuple[User, Topic] | None:
    try:
        pk, topic = Signer(salt=_SALT, sep=".").unsign(key).split(".")
    except BadSignature:
        return None
    user = User.objects.filter(pk=pk).first()
    return (user, Topic(topic)) if user else None
