"""One board across a competition's tracks."""
