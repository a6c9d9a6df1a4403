"""From LaTeX, SymPy and Python to terms. A reader judges nothing."""
