"""The errors that bad input raises."""


class DerivationsError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


class ShapeError(DerivationsError):
    """Two shapes that do not fit for all sizes."""


class TooLarge(DerivationsError):
    """A limit on size, depth or work was reached."""
