"""What NumPy, SciPy and PyTorch may be asked to do: one table, by the name of the operation.

A row takes the tape, then the call's arguments with each array as a tensor. An argument that a row
does not name makes the call untraceable, so that none is passed over.
"""

from __future__ import annotations

from functools import partial, reduce

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.operations import (
    arithmetic,
    creation,
    layers,
    linear_algebra,
    reductions,
    shaping,
)
from derivations.readers.python.operations.arithmetic import Operation
from derivations.readers.python.operations.creation import real_type
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import MainDiagonal, size_in
from derivations.readers.python.tensors import kind_of, of_term
from derivations.terms import Apply, Term, as_term


def _log(x: Term) -> Term:
    return Apply("log", x)


_ROWS: dict[str, Operation] = {
    "add": arithmetic.add,
    "subtract sub": arithmetic.subtract,
    "negative neg": arithmetic.negative,
    "multiply mul": arithmetic.multiply,
    "divide true_divide div": arithmetic.divide,
    "power pow": arithmetic.power,
    "square": lambda tape, value: arithmetic.power(tape, value, 2),
    "matmul mm mv bmm": arithmetic.matmul,
    "dot": arithmetic.dot,
    "multi_dot": lambda tape, factors: reduce(partial(arithmetic.dot, tape), factors),
    "vdot": lambda tape, a, b: arithmetic.matmul(tape, shaping.as_vector(a), shaping.as_vector(b)),
    "inner": lambda tape, a, b: arithmetic.dot(tape, a, shaping.permute(tape, b)),
    "outer": arithmetic.outer,
    "einsum": arithmetic.einsum,
    "tensordot": arithmetic.tensordot,
    "diff": arithmetic.diff,
    "exp": arithmetic.applied("exp"),
    "log": arithmetic.applied("log"),
    "sqrt": arithmetic.applied("sqrt"),
    "abs absolute fabs": arithmetic.applied("abs"),
    "sin": arithmetic.applied("sin"),
    "cos": arithmetic.applied("cos"),
    "arctan atan": arithmetic.applied("arctan"),
    "erf": arithmetic.applied("erf"),
    "gamma": arithmetic.applied("gamma"),
    "digamma psi": arithmetic.applied("digamma"),
    "gammaln lgamma": arithmetic.of_each(lambda x: _log(Apply("gamma", x))),
    "log1p": arithmetic.of_each(lambda x: _log(1 + x)),
    "log2": arithmetic.of_each(lambda x: _log(x) / _log(as_term(2))),
    "log10": arithmetic.of_each(lambda x: _log(x) / _log(as_term(10))),
    "expm1": arithmetic.of_each(lambda x: Apply("exp", x) - 1),
    "logaddexp": arithmetic.of_each(lambda x, y: _log(Apply("exp", x) + Apply("exp", y)), 2),
    "reciprocal": arithmetic.of_each(lambda x: 1 / x),
    "hypot": arithmetic.of_each(lambda x, y: Apply("sqrt", x**2 + y**2), 2),
    "xlogy": arithmetic.of_each(lambda x, y: x * _log(y), 2),
    "entr": arithmetic.of_each(lambda x: -x * _log(x)),
    "rel_entr": arithmetic.of_each(lambda x, y: x * (_log(x) - _log(y)), 2),
    "betaln": arithmetic.of_each(lambda a, b: _log(terms.beta_function(a, b)), 2),
    "rsqrt": arithmetic.of_each(lambda x: 1 / Apply("sqrt", x)),
    "expit sigmoid": arithmetic.of_each(terms.sigmoid),
    "log_expit logsigmoid": arithmetic.of_each(lambda x: _log(terms.sigmoid(x))),
    "logit": arithmetic.of_each(terms.logit),
    "tanh": arithmetic.of_each(terms.tanh),
    "sinh": arithmetic.of_each(terms.sinh),
    "cosh": arithmetic.of_each(terms.cosh),
    "tan": arithmetic.of_each(terms.tan),
    "softplus": arithmetic.of_each(terms.softplus),
    "relu": arithmetic.of_each(terms.relu, is_real=False),
    "sign": arithmetic.of_each(terms.signum, is_real=False),
    "maximum": arithmetic.maximum,
    "minimum": arithmetic.minimum,
    "clip clamp": arithmetic.clip,
    "where": arithmetic.where,
    "masked_fill": lambda tape, a, mask, value: arithmetic.where(tape, mask, value, a),
    "less lt": partial(arithmetic.compare, "<"),
    "less_equal le": partial(arithmetic.compare, "<="),
    "greater gt": partial(arithmetic.compare, ">"),
    "greater_equal ge": partial(arithmetic.compare, ">="),
    "eq": partial(arithmetic.compare, "="),
    "not_equal ne": partial(arithmetic.compare, "!="),
    "logical_and": partial(arithmetic.logic, lambda a, b: a * b),
    "logical_or": partial(arithmetic.logic, lambda a, b: a + b - a * b),
    "logical_not": partial(arithmetic.logic, lambda a: 1 - a),
    "sum": reductions.summed,
    "prod": partial(reductions.reduced, terms.Product),
    "mean": reductions.mean,
    "average": reductions.average,
    "var": reductions.var,
    "cov": reductions.cov,
    "corrcoef": reductions.corrcoef,
    "std": lambda tape, *values, **options: arithmetic.applied("sqrt")(
        tape, reductions.var(tape, *values, **options)
    ),
    "norm vector_norm": reductions.norm,
    "amax": partial(reductions.extreme, "max"),
    "amin": partial(reductions.extreme, "min"),
    "max": partial(reductions.max_or_min, "max"),
    "min": partial(reductions.max_or_min, "min"),
    "logsumexp": reductions.logsumexp,
    "softmax": reductions.softmax,
    "log_softmax": reductions.log_softmax,
    "concatenate cat": shaping.concatenate,
    "stack": shaping.stack,
    "hstack": shaping.hstack,
    "vstack": shaping.vstack,
    "column_stack c_": shaping.column_stack,
    "r_": shaping.row_wise,
    "append": shaping.append,
    "zeros": partial(creation.filled, 0),
    "ones": partial(creation.filled, 1),
    "zeros_like": partial(creation.filled_like, 0),
    "ones_like": partial(creation.filled_like, 1),
    "eye identity": creation.eye,
    "full": creation.full,
    "tile": creation.tile,
    "repeat": creation.repeat,
    "array astype copy clone tensor": creation.copied,
    "diag_indices": lambda tape, length: MainDiagonal(size_in(length)),
    "diag_indices_from": lambda tape, value: MainDiagonal(shaping.as_square(value).shape[0]),
    "fill_diagonal": lambda tape, a, value: MainDiagonal(a.axes[0]).replaced(a, tensor(value)),
    "item": shaping.as_number,
    "trace": lambda tape, value: of_term(
        terms.Trace(shaping.as_square(value)), (), kind_of(tensor(value))
    ),
    "det": lambda tape, value: of_term(terms.Determinant(shaping.as_square(value)), ()),
    "logdet": lambda tape, value: of_term(_log(terms.Determinant(shaping.as_square(value))), ()),
    "slogdet": linear_algebra.slogdet,
    "inv inverse": lambda tape, value: linear_algebra.matrix_power(tape, value, -1),
    "matrix_power": linear_algebra.matrix_power,
    "solve": linear_algebra.solve,
    "cho_factor": lambda tape, value, lower=False: (
        linear_algebra.Factored(tensor(value), lower),
        lower,
    ),
    "pinv": linear_algebra.pinv,
    "lstsq": linear_algebra.lstsq,
    "cho_solve": linear_algebra.cho_solve,
    "linear": layers.linear,
    "layer_norm": layers.layer_norm,
    "mse_loss": layers.loss(arithmetic.of_each(lambda x, y: (x - y) ** 2, 2)),
    "l1_loss": layers.loss(arithmetic.of_each(lambda x, y: abs(x - y), 2)),
    "binary_cross_entropy_with_logits": layers.loss(
        arithmetic.of_each(lambda x, y: terms.softplus(x) - y * x, 2)
    ),
    "cross_entropy": layers.loss(layers.cross_entropies),
}
_ROWS_THAT_MAY_ALIAS: dict[str, Operation] = {
    "reshape view": lambda tape, a, *shape: tensors.reshaped(
        tensor(a), shaping.lengths(tensor(a), shape)
    ),
    "ravel flatten": lambda tape, value: shaping.as_vector(value),
    "squeeze": shaping.squeeze,
    "atleast_1d": lambda tape, value: value if tensor(value).axes else shaping.as_vector(value),
    "atleast_2d": lambda tape, value: shaping.with_two_axes(value, 0),
    "expand_dims unsqueeze": shaping.expand_dims,
    "transpose": lambda tape, *values: (shaping.swapaxes if tape.is_torch else shaping.permute)(
        tape, *values
    ),
    "permute t": shaping.permute,
    "swapaxes": shaping.swapaxes,
    "diag": linear_algebra.diag,
    "diagonal": linear_algebra.diagonal,
    "asarray as_tensor to detach contiguous": creation.converted,
    "float double": lambda tape, value: creation.converted(tape, value, real_type),
}
OPERATIONS = {
    name: row for names, row in (_ROWS | _ROWS_THAT_MAY_ALIAS).items() for name in names.split()
}
MAY_ALIAS = {"einsum", "clip", *" ".join(_ROWS_THAT_MAY_ALIAS).split()}
"""The result may share its memory with an argument."""
MAY_GIVE_ARRAYS = MAY_ALIAS | {
    "array", "astype", "copy", "where", "zeros", "ones", "full", "zeros_like", "ones_like", "tile",
    "cov", "corrcoef", "tensordot",
}  # fmt: skip
"""In NumPy, a result of no axes may be an array, and not a number."""
KEYWORDS = {
    "dim": "axis",
    "dims": "axes",
    "keepdim": "keepdims",
    "correction": "ddof",
    "unbiased": "ddof",
    "p": "ord",
    "a_min": "min",
    "a_max": "max",
}
"""Other names of the rows' arguments."""
