"""The operators that terms are made of, and the kind of table in which each room treats them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from derivations.terms import tree

Key = TypeVar("Key")
Row = TypeVar("Row")

FUNCTIONS: tuple[tree.Function, ...] = get_args(tree.Function)
NODES: tuple[type[tree.Term], ...] = tuple(
    kind
    for kind in vars(tree).values()
    if isinstance(kind, type) and issubclass(kind, tree.Term) and not kind.__subclasses__()
)


class Table(dict[Key, Row]):
    """One row for each of `NODES`, or for each of `FUNCTIONS`, and no default.

    Operators that share a row are given as a tuple.
    A test finds every table that a module holds, and fails if one lacks a row.
    """

    def __init__(self, job: str, rows: Mapping[Any, Row]) -> None:
        for keys, row in rows.items():
            self.update(dict.fromkeys(keys if isinstance(keys, tuple) else [keys], row))
        self.job = job

    def __missing__(self, key: Key) -> Row:
        raise NotImplementedError(f"{self.job} has no row for {getattr(key, '__name__', key)}")
