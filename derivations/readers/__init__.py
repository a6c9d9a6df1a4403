"""From LaTeX and SymPy to terms. A reader judges nothing."""
