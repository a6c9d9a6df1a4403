- id: derivations-check
  name: derivations check
  description: Prove or refute every step of the display maths in the changed pages.
  entry: derivations check --allow-empty
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|rst|tex|rnw|ipynb)$
  # One run sees all the files, so that a chapter is checked within its book.
  require_serial: true
