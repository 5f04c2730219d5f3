"""Asking a model whether answers are right, or what a response's answer is."""
