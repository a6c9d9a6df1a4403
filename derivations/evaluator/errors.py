"""The evaluator's one refusal."""


class Undefined(ArithmeticError):
    """There is no value at this point, or none that can be relied on."""
