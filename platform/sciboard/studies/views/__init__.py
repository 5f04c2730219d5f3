"""The pages of a study: for its organizers, and for its people."""
