from django import template

from scoring import Metric

register = template.Library()


@register.filter
def is_gain(difference: float, metric: Metric) -> bool:
    return (difference > 0) == metric.higher_is_better


@register.filter
def signed(value: float | None, metric: Metric) -> str:
    """A difference as the metric is shown, with no sign on one that rounds to nothing."""
    if value is None:
        return metric.format(None)
    size = metric.format(abs(value))
    if size == metric.format(0):
        return size
    return f"+{size}" if value > 0 else f"−{size}"
