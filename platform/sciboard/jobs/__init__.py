"""Work that takes too long for a request. It knows no kind of job: each app declares its own in `jobs.py`."""
