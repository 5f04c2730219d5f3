"""The standard puts its routes at the host's root."""

from django.urls import path

from sciboard.environments import views
from sciboard.operations.health import healthz

app_name = "environments"

_OF_THE_HOST = {
    "health": healthz,
    "version": views.version,
    "list_environments": views.list_environments,
    "create_session": views.create_session,
    "create": views.create,
    "ping": views.ping,
    "delete": views.delete,
    "delete_session": views.delete,
}
_OF_AN_ENVIRONMENT = {
    "tools": views.tools,
    "splits": views.splits,
    "tasks": views.tasks,
    "task_range": views.tasks,
    "num_tasks": views.num_tasks,
    "task": views.task,
    "task_tools": views.task_tools,
    "prompt": views.prompt,
    "messages": views.messages,
    "call": views.call,
}

urlpatterns = [
    *(path(route, view, name=route) for route, view in (_OF_THE_HOST | _OF_AN_ENVIRONMENT).items()),
    *(path(f"<slug:environment>/{route}", view, name=route) for route, view in _OF_AN_ENVIRONMENT.items()),
]
