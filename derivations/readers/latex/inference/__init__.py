"""The shapes of undeclared names, solved as constraints on the syntax of a page.

`skeletons` keeps of each chain only what bears on shapes. `kinds` settles which names are scalars,
columns or matrices, and `extents` finds their most general sizes. `survey` does both for a page.
`counts` guesses how many terms a sum with no limits has.
Nothing here is trusted: terms check their own shapes, and a proof lists what was inferred.
"""
