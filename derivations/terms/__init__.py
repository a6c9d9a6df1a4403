"""Terms and statements: what the author wrote."""

# All that is imported here is for export.
# mypy: implicit-reexport
# ruff: noqa: F401

from derivations.terms import operators
from derivations.terms.building import add, as_term, entry, multiply, relate, size_term
from derivations.terms.conditions import conditions
from derivations.terms.errors import DerivationsError, ShapeError, TooLarge
from derivations.terms.rewriting import (
    expand_names,
    free_indices,
    free_symbols,
    fresh_index,
    substitute,
    subterms,
)
from derivations.terms.sizes import NONE, ONE, SCALAR, Shape, Size, describe
from derivations.terms.statements import Property, Quality, Relation, Sign, Statement
from derivations.terms.tree import (
    Add,
    Apply,
    At,
    Binder,
    Block,
    Constant,
    Derivative,
    Determinant,
    Diag,
    Dimension,
    Div,
    Entry,
    Filled,
    Hadamard,
    Identity,
    Index,
    Mul,
    Named,
    Neg,
    Norm,
    Number,
    Power,
    Product,
    Stack,
    Sum,
    Symbol,
    Term,
    Trace,
    Transpose,
    children,
    constant_value,
    map_children,
    position,
    size_of,
)

operators.install()
