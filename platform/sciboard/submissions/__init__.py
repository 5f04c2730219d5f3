"""Uploads, and the queue that scores them."""
