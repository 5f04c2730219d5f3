"""What the site mails to teams and organizers by itself, and when."""
