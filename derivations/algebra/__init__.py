"""Untrusted algebra that proposes steps in the form a lecturer writes. The kernel judges them."""
