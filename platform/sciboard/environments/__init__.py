"""Splits with public gold, served to agents in the Open Reward Standard."""
