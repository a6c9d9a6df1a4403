"""Reading LaTeX into terms. Where it is unsure it raises `Unread`, which says what to add."""
