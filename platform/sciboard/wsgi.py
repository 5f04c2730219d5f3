import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from sciboard.web.charsets import reading_utf8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")
application = reading_utf8(get_wsgi_application())

# Import every view and compile every route now, once before the server forks, and not in a first request.
get_resolver().check()
get_resolver().reverse("home")
# Reading a large file sets off full collections, which would each walk all that is imported.
gc.freeze()
