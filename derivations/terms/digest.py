"""A fingerprint of a term, statement or verdict that is the same in every process."""

from dataclasses import fields, is_dataclass
from hashlib import sha256


def structure(value: object) -> str:
    """Every field spelled out, where `repr` shows only what a page would. It also sorts terms."""
    if is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value) if field.compare]
        return f"{type(value).__name__}({', '.join(map(structure, parts))})"
    if isinstance(value, tuple):
        return f"({', '.join(map(structure, value))})"
    return repr(value)


def digest(value: object) -> str:
    return sha256(structure(value).encode()).hexdigest()
