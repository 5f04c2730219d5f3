from django import template

from sciboard import policy

register = template.Library()
register.filter("organizes", policy.is_organizer)
