"""The competitions that `sciboard demo` loads."""
