"""Putting many requests to a chat endpoint: retries, counts, stopping and resuming.

A use builds `Request`s and hands them to an `Asker`. `sciboard.cli.chat` makes one for a command, and
`on_site` for a job.
"""
