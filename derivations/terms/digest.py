"""A fingerprint of a term, statement or verdict that is the same in every process."""

from hashlib import sha256


def digest(value: object) -> str:
    """From its `repr`, which spells out every field and holds no set and no address."""
    return sha256(repr(value).encode()).hexdigest()
