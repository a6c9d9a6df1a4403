"""From a loss to a proved derivation."""

from derivations.optimize.deriving import derive

__all__ = ["derive"]
