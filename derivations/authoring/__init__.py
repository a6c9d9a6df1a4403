"""Writing a derivation in Python, and verifying a single claim."""
