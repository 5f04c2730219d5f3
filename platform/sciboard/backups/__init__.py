"""A whole site in one file, which restores into any later release and on either database."""
