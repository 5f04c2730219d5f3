"""What the panel asks for. Forms read input; the services judge it."""
