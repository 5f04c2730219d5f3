"""Baselines: a model behind a chat endpoint, and two that need none."""
