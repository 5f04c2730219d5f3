from django import template

from scoring import Benchmark

register = template.Library()


@register.filter
def signed(value: float | None, benchmark: Benchmark) -> str:
    """A difference in the benchmark's habit, with no sign on one that rounds to nothing."""
    if value is None:
        return benchmark.format(None)
    size = benchmark.format(abs(value))
    if size == benchmark.format(0):
        return size
    return f"+{size}" if value > 0 else f"−{size}"
