from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from sciboard.competitions.models import Competition


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Competition.objects.exists()
    except DatabaseError:
        return JsonResponse({"detail": "The database is unavailable."}, status=503)
    return JsonResponse({"status": "ok"})
