from django import template

from sciboard.jobs.queueing import wait_of
from sciboard.jobs.rules import job_with_key

register = template.Library()
register.filter(wait_of)


register.simple_tag(job_with_key)
