"""Users' Python functions against their formulas: `verifying` is the way in."""
