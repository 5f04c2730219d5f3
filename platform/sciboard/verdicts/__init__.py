"""A split's pool of verdicts on answers, from people and models."""
