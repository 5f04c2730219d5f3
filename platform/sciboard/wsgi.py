import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from sciboard.web.charsets import reading_utf8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")
application = reading_utf8(get_wsgi_application())

# Import every view now, once before the server forks, and not during somebody's first request.
get_resolver().check()
# Reading a large file sets off full collections, which would each walk all that is imported.
gc.freeze()
