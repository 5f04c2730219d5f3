"""What the settings are made from, and what the site stands on: paths, file storage and logs."""
