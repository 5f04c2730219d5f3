"""A whole competition as a folder or zip."""
