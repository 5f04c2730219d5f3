"""The panel's pages. Each only calls the services, which hold the rules."""
