"""What the settings are made from, and what the site stands on: paths, storage, mail and logs."""
