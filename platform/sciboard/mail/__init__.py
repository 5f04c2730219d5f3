"""Mail to people, sent by jobs. A site without SMTP sends none, and offers links to copy instead."""
