"""How a competition looks and who stands behind it, and the images of its pages."""

from functools import partial
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import pictures, running
from sciboard.competitions.models import Competition
from sciboard.config.storage import new_files
from sciboard.organizing.forms.identity import IdentityForm, PictureForm
from sciboard.organizing.views.base import address, confirmation, form_page
from sciboard.web.forms import bind
from scoring.datasets.images import CheckedImage


def edit_identity(request: SignedInRequest, competition: Competition) -> HttpResponse:
    def save(**fields: Any) -> None:
        images: dict[str, CheckedImage | None] = {}
        for role in pictures.ROLES:
            if fields.pop(f"remove_{role}", False):
                images[role] = None
            if isinstance(upload := fields.pop(role), UploadedFile):
                images[role] = pictures.read_picture(upload, str(upload.name))
        with new_files() as files, transaction.atomic():
            running.update_competition(competition=competition, actor=request.user, **fields)
            for role, image in images.items():
                pictures.set_picture(
                    competition=competition, role=role, image=image, actor=request.user, files=files
                )

    initial = {name: getattr(competition, name) for name in (*running.IDENTITY, *pictures.ROLES)}
    return form_page(
        request,
        competition,
        bind(IdentityForm, request, initial=initial),
        save,
        template="identity",
        heading="Look and credits",
        submit="Save",
        done="The look and the credits are saved.",
        back=address("organize_texts", competition),
    )


def new_picture(request: SignedInRequest, competition: Competition) -> HttpResponse:
    def add(image: IO[bytes]) -> None:
        checked = pictures.read_picture(image, image.name)
        pictures.add_picture(competition=competition, image=checked, name=image.name, actor=request.user)

    return form_page(
        request,
        competition,
        bind(PictureForm, request),
        add,
        heading="New image",
        submit="Upload",
        done="The image is uploaded. Copy its line below into a page.",
        back=address("organize_texts", competition),
    )


def remove_picture(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    picture = get_object_or_404(competition.page_pictures, pk=pk)
    return confirmation(
        request,
        competition,
        partial(pictures.remove_picture, picture=picture, actor=request.user),
        heading=f"Remove {picture}",
        intro="Pages that show it will show its description instead.",
        submit="Remove",
        done=f"{picture} is removed.",
        back=address("organize_texts", competition),
    )
