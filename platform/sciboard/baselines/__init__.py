"""Baselines: a model behind a chat endpoint, which only the command line calls, and two that need none."""
