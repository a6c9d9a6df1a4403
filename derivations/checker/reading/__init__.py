"""From the blocks of a page to its steps, each with its role and its terms. Nothing is judged."""
