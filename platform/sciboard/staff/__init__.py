"""What the site's staff do to accounts, whose rules reach into every app."""
