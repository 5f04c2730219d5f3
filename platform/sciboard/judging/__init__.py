"""Asking a model whether answers are right."""
