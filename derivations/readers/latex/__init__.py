"""LaTeX to terms. It says what it guessed, judges nothing, and raises `Unread` where it is unsure.

Text goes one way, through these files:

1. Tokens: `macros`, `lexemes`, `tokens`. A new spelling of a known sign goes in `vocabulary`, or in
   `respelling` if only its neighbours tell it apart.
2. Chains of relations: `rows`, `layout`, `remarks`, which give a `chain`.
3. Syntax: `syntax`, `names`, with `idioms` and `dots` put in their usual form; then a `prescan` of
   the whole page for sizes and sequences, and the `inference` of shapes.
4. Terms: `grammar/`. A new function is a row in `function_table`, a new operator a branch of
   `Cursor.factor`, and a new bracket a branch in `grammar/brackets`. Names go through `lookup`
   in the `scope`, or else `guesses`. `shapes` joins terms, and `unify` solves for their sizes.
5. Statements: `statements`, `declarations`, `definitions`, `directives`. Each ambiguous formula
   has more than one `reading`. `reader` does all this for a formula outside any page.
"""
