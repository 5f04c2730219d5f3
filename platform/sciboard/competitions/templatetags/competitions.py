from django import template

from sciboard.competitions.rules import can_organize, is_organizer

register = template.Library()
register.filter("may_organize", can_organize)
register.filter("organizes", is_organizer)
