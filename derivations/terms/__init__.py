"""Terms and statements: what the author wrote."""

# All that is imported here is for export.
# mypy: implicit-reexport
# ruff: noqa: F401

from derivations.terms import operators
from derivations.terms.binding import (
    LIMITS,
    REALS,
    bracket,
    entrywise,
    for_each,
    integers,
    integral,
    interval,
    law,
    limit,
    members,
    opaque,
    operator,
    product_over,
    region,
    size_of_set,
    slope,
    summation,
    values_of,
)
from derivations.terms.building import add, as_term, entry, multiply, relate, size_term
from derivations.terms.conditions import conditions
from derivations.terms.definitions import (
    beta_function,
    binomial,
    cosh,
    factorial,
    indicator,
    kronecker,
    logit,
    maximum,
    minimum,
    normal_cdf,
    piecewise,
    relu,
    sigmoid,
    signum,
    sinh,
    softmax,
    softplus,
    tan,
    tanh,
    vec,
)
from derivations.terms.distributions import LAWS, distributed, named_density
from derivations.terms.errors import DerivationsError, ShapeError, TooLarge
from derivations.terms.moments import (
    correlation,
    covariance,
    density,
    divergence,
    expectation,
    expectation_under,
    iid,
    independent,
    independent_members,
    probability,
    variance,
)
from derivations.terms.rewriting import (
    expand_names,
    free_indices,
    free_symbols,
    free_variables,
    fresh_index,
    fresh_symbol,
    opened,
    substitute,
    subterms,
    unknowns,
)
from derivations.terms.sizes import NONE, ONE, SCALAR, Shape, Size, describe
from derivations.terms.statements import (
    PREDICATES,
    Predicate,
    Property,
    Quality,
    Relation,
    Sign,
    Statement,
)
from derivations.terms.term import map_children
from derivations.terms.tree import (
    Add,
    Apply,
    At,
    Binder,
    Block,
    Call,
    Constant,
    Derivative,
    Determinant,
    Diag,
    Dimension,
    Div,
    Domain,
    Entry,
    Expectation,
    Filled,
    Free,
    Hadamard,
    Identity,
    Index,
    Integral,
    Mul,
    Named,
    Neg,
    Norm,
    Number,
    Operator,
    Power,
    Product,
    Scoped,
    Stack,
    Sum,
    Symbol,
    Term,
    Trace,
    Transpose,
    Unknown,
    Variable,
    children,
    constant_value,
    position,
    size_of,
)
from derivations.terms.variation import unseen_dependence

operators.install()
