"""The SciBoard site and command. Its modules are internal: use the command line or the HTTP API."""
