"""Running a site in earnest: proxies, storage, logs, metrics and diagnosis."""
