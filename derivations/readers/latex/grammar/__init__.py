"""The recursive grammar, from syntax to terms. Only these files import each other in a circle."""
