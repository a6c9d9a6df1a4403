"""Reading LaTeX into terms. Where it is unsure it raises `Unread`, and says what would settle it."""
