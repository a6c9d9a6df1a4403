"""A finished derivation as plain data."""
