"""An item's image. It is served from here because a place in a study opens it too."""

import io

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from sciboard.competitions.images import image_as_given_out
from sciboard.competitions.models import Image
from sciboard.studies.rules import can_view_image
from scoring.datasets import bounded_image

_THUMBNAIL_PIXELS = 480


@cache_control(private=True, max_age=3600)
def image(request: HttpRequest, alias: str) -> HttpResponseBase:
    """With `?thumbnail`, a small copy."""
    found = get_object_or_404(Image.objects.select_related("split__track__competition"), alias=alias)
    if not can_view_image(request.user, found):
        raise Http404
    content = image_as_given_out(found.file)
    if "thumbnail" not in request.GET or max(found.width, found.height) <= _THUMBNAIL_PIXELS:
        return FileResponse(io.BytesIO(content), content_type=found.content_type, filename=alias)
    thumbnail = bounded_image(content, _THUMBNAIL_PIXELS)
    return HttpResponse(thumbnail.data, content_type=thumbnail.content_type)
