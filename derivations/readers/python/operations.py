"""What NumPy, SciPy and PyTorch may be asked to do: one table, by the name of the operation.

A row takes the tape, then the call's arguments with each array as a tensor. An argument that a row
does not name makes the call untraceable, so that none is passed over.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.subscripts import MainDiagonal, axes_in, selected, size_in
from derivations.readers.python.tape import Extreme, Extremum, Tape, Untraceable
from derivations.readers.python.tensors import Axes, Tensor, entrywise, kind_of, of_term
from derivations.terms import ONE, Apply, Sign, Size, Term, as_term, relate, size_term
from derivations.terms.tree import Function

Operation = Callable[..., Any]


def real_type(value: Any) -> Any:
    """Stands for `float`, `np.float64` and their like, as a type and as a conversion."""
    return value.astype(real_type).item() if hasattr(value, "astype") else float(value)


def tensor(value: object) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if isinstance(value, int | float):
        return tensors.of_number(value)
    if isinstance(value, list | tuple) and value:
        return _stack(None, value)
    raise Untraceable(f"a {type(value).__name__} is no array of real numbers")


def _add(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.axes == b.axes and a.written is not None and b.written is not None:
        return of_term(a.written + b.written, a.axes, kind_of(a, b))
    return entrywise(terms.add, a, b, kind=kind_of(a, b))


def _negative(tape: Tape, value: object) -> Tensor:
    a = tensor(value)
    if a.written is not None:
        return of_term(-a.written, a.axes, "real" if a.kind == "real" else "whole")
    return entrywise(terms.Neg, a, kind=kind_of(a))


def _subtract(tape: Tape, left: object, right: object) -> Tensor:
    return _add(tape, left, _negative(tape, right))


def _multiply(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.written is not None and b.written is not None:
        if not a.axes or not b.axes:
            factors = (a.written, b.written) if not a.axes else (b.written, a.written)
            return of_term(terms.Mul(factors), a.axes or b.axes, kind_of(a, b))
        if a.axes == b.axes:
            return of_term(terms.Hadamard(a.written, b.written), a.axes, kind_of(a, b))
    return entrywise(terms.multiply, a, b, kind=kind_of(a, b))


def _divide(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.written is not None and not b.axes:
        return of_term(a.written / b.term, a.axes)
    return entrywise(terms.Div, a, b)


def _power(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    return entrywise(terms.Power, a, b, kind=kind_of(a, b))


def _matmul(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if not a.axes or not b.axes or a.axes[-1] != b.axes[-2:][0]:
        shapes = f"{tensors.shape_text(a.axes)} and {tensors.shape_text(b.axes)}"
        raise Untraceable(f"the shapes {shapes} have no matrix product")
    if a.written is not None and b.written is not None:
        product = terms.Mul((a.written if a.axes[1:] else a.written.T, b.written))
        is_row = not a.axes[1:] and b.axes[1:]
        return of_term(product.T if is_row else product, (*a.axes[:-1], *b.axes[1:]), kind_of(a, b))
    rows, columns = "i" * bool(a.axes[1:]), "k" * bool(b.axes[1:])
    batches = ["dcba"[4 - len(each.axes[:-2]) :] for each in (a, b)]
    inputs = [f"{batches[0]}{rows}j", f"{batches[1]}j{columns}"]
    return tensors.contracted(inputs, max(batches, key=len) + rows + columns, [a, b])


def _dot(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if b.axes[2:]:
        raise Untraceable("`dot` with more than two axes is not traced: use `@` or `einsum`")
    return (_matmul if a.axes and b.axes else _multiply)(tape, a, b)


def _vector(value: object) -> Tensor:
    return tensors.reshaped(tensor(value), _lengths(tensor(value), [-1]))


def _outer(tape: Tape, left: object, right: object) -> Tensor:
    a, b = _vector(left), _vector(right)
    return of_term(terms.Mul((a.term, b.term.T)), (*a.axes, *b.axes), kind_of(a, b))


def _einsum(tape: Tape, subscripts: str, *operands: object, optimize: object = None) -> Tensor:
    given, arrow, output = subscripts.replace(" ", "").partition("->")
    if not given.replace(",", "").isalpha():
        raise Untraceable("`einsum` is traced only with a letter for each axis")
    once = "".join(sorted(c for c in given if c != "," and given.count(c) == 1))
    return tensors.contracted(given.split(","), output if arrow else once, [*map(tensor, operands)])


def _applied(function: Function) -> Operation:
    def apply(tape: Tape, value: object) -> Tensor:
        a = tensor(value)
        kind = kind_of(a) if function == "abs" else "real"
        if a.written is not None:
            return of_term(Apply(function, a.written), a.axes, kind)
        return entrywise(partial(Apply, function), a, kind=kind)

    return apply


def _each(function: Callable[..., Term], arity: int = 1, *, is_real: bool = True) -> Operation:
    def apply(tape: Tape, *values: object) -> Tensor:
        if len(values) != arity:
            raise Untraceable(f"it is traced with {arity} argument(s), not {len(values)}")
        given = [*map(tensor, values)]
        return entrywise(function, *given, kind="real" if is_real else kind_of(*given))

    return apply


def _compare(sign: Sign, tape: Tape, left: object, right: object) -> Tensor:
    def truth(a: Term, b: Term) -> Term:
        tape.comparisons[term := terms.indicator(relate(a, sign, b))] = relate(a, sign, b)
        return term

    return entrywise(truth, tensor(left), tensor(right), kind="truth")


def _logic(function: Callable[..., Term], tape: Tape, *values: object) -> Tensor:
    given = [*map(tensor, values)]
    if any(each.kind != "truth" for each in given):
        raise Untraceable("`&`, `|` and `~` are traced only on comparisons")
    return entrywise(function, *given, kind="truth")


def _where(tape: Tape, test: object, chosen: object, other: object) -> Tensor:
    for branch in (tensor(chosen), tensor(other)):
        # The code is defined where the branch that it drops is not, but the term is not.
        entry = branch.at(tensors.running(branch.axes))
        tape.need(*terms.conditions(relate(entry, "=", entry)))
    return selected(tensor(test), tensor(chosen), tensor(other))


_maximum = _each(terms.maximum, 2, is_real=False)
_minimum = _each(terms.minimum, 2, is_real=False)


def _clip(tape: Tape, value: object, min: object = None, max: object = None) -> object:
    raised = value if min is None else _maximum(tape, value, min)
    return raised if max is None else _minimum(tape, raised, max)


def _total(
    binder: type[terms.Binder],
    tape: Tape,
    value: object,
    axis: object = None,
    *,
    keepdims: bool = False,
) -> Tensor:
    a = tensor(value)
    return tensors.reduced(binder, a, axes_in(axis, len(a.axes)), keepdims)


_sum = partial(_total, terms.Sum)


def _count(a: Tensor, axis: object) -> Tensor:
    return tensors.count([a.axes[k] for k in axes_in(axis, len(a.axes))])


def _mean(tape: Tape, value: object, axis: object = None, *, keepdims: bool = False) -> Tensor:
    return _divide(tape, _sum(tape, value, axis, keepdims=keepdims), _count(tensor(value), axis))


def _average(tape: Tape, value: object, axis: object = None, weights: object = None) -> Tensor:
    if weights is None:
        return _mean(tape, value, axis)
    a, w = tensor(value), tensor(weights)
    if a.axes != w.axes:
        [along] = axes_in(axis, len(a.axes))
        w = tensors.reshaped(w, tuple(n if k == along else ONE for k, n in enumerate(a.axes)))
    return _divide(tape, _sum(tape, _multiply(tape, a, w), axis), _sum(tape, w, axis))


def _var(
    tape: Tape, value: object, axis: object = None, *, keepdims: bool = False, ddof: object = None
) -> Tensor:
    deviations = _subtract(tape, value, _mean(tape, value, axis, keepdims=True))
    lost = int(tape.is_torch) if ddof is None else ddof
    count = _freedom(tape, _count(tensor(value), axis), lost)
    return _divide(tape, _sum(tape, _power(tape, deviations, 2), axis, keepdims=keepdims), count)


def _freedom(tape: Tape, count: Tensor, lost: object) -> Tensor:
    if not isinstance(lost, int):
        raise Untraceable("`ddof` must be a whole number")
    if lost:
        count = _subtract(tape, count, int(lost))
        # Both libraries count no fewer than 0 degrees of freedom.
        tape.provisos.append(relate(count.term, ">", 0))
    return count


def _norm(
    tape: Tape, value: object, ord: object = None, axis: object = None, *, keepdims: bool = False
) -> Tensor:
    a = tensor(value)
    is_of_vectors = len(axes_in(axis, len(a.axes))) == 1
    if ord == 1 and is_of_vectors:
        return _sum(tape, _applied("abs")(tape, a), axis, keepdims=keepdims)
    if ord not in (None, "fro", *[2] * is_of_vectors):
        raise Untraceable(f"the norm of order {ord} is not traced here")
    if axis is None and not keepdims:
        return of_term(terms.Norm(a.term), ())
    return entrywise(
        partial(Apply, "sqrt"), _sum(tape, _power(tape, a, 2), axis, keepdims=keepdims)
    )


def _extreme(
    kind: Extreme, tape: Tape, value: object, axis: object = None, *, keepdims: bool = False
) -> Tensor:
    a = tensor(value)
    over = tuple(sorted(axes_in(axis, len(a.axes))))
    axes = tuple(ONE if k in over else size for k, size in enumerate(a.axes))
    name = rf"\{kind}_{{{len(tape.extrema) + 1}}}"
    stand_in = terms.Symbol(name, ((*axes, ONE)[0], (*axes, ONE, ONE)[1]))
    found = of_term(tape.extrema.setdefault(Extremum(kind, a.term, over), stand_in), axes, a.kind)
    kept = tuple(size for k, size in enumerate(axes) if keepdims or k not in over)
    return tensors.reshaped(found, kept)


class Ranked(tuple[Any, ...]):
    """What PyTorch's `max` along an axis gives. The places are not traced."""

    @property
    def values(self) -> Any:
        return self[0]


def _max_or_min(kind: Extreme, tape: Tape, value: object, axis: object = None, **more: Any) -> Any:
    if tape.is_torch and isinstance(axis, Tensor):
        return (_maximum if kind == "max" else _minimum)(tape, value, axis, **more)
    found = _extreme(kind, tape, value, axis, **more)
    return Ranked((found, object())) if tape.is_torch and axis is not None else found


def _logsumexp(tape: Tape, value: object, axis: object = None, *, keepdims: bool = False) -> Any:
    return _applied("log")(tape, _sum(tape, _applied("exp")(tape, value), axis, keepdims=keepdims))


def _softmax_axis(tape: Tape, value: object, axis: object) -> object:
    if tape.is_torch and axis is None and tensor(value).axes[1:]:
        raise Untraceable("give `softmax` its `dim`")
    return axis


def _softmax(tape: Tape, value: object, axis: object = None) -> Tensor:
    powers = _applied("exp")(tape, value)
    return _divide(
        tape, powers, _sum(tape, powers, _softmax_axis(tape, value, axis), keepdims=True)
    )


def _log_softmax(tape: Tape, value: object, axis: object = None) -> Tensor:
    along = _softmax_axis(tape, value, axis)
    return _subtract(tape, value, _logsumexp(tape, value, along, keepdims=True))


def _listed(values: Sequence[object]) -> Sequence[object]:
    """`(n, p)` and `n, p` alike."""
    return values[0] if len(values) == 1 and isinstance(values[0], list | tuple) else values


def _lengths(a: Tensor, given: Sequence[object]) -> Axes:
    """A new shape, in which −1 stands for the axis that is left over."""
    sizes = [size_in(each) for each in _listed(given)]
    left = [size for size in a.axes if size != ONE]
    for size in sizes:
        if size in left:
            left.remove(size)
    return tuple([*left, ONE][0] if size == Size(-1) else size for size in sizes)


def _squeeze(tape: Tape, value: object, axis: object = None) -> Tensor:
    a = tensor(value)
    over = axes_in(axis, len(a.axes))
    long = [a.axes[k] for k in over if not a.axes[k].at_least(Size(2)) and a.axes[k] != ONE]
    tape.provisos += [relate(size_term(size), ">", 1) for size in long]
    return tensors.reshaped(a, tuple(n for k, n in enumerate(a.axes) if n != ONE or k not in over))


def _expand_dims(tape: Tape | None, value: object, axis: object) -> Tensor:
    a = tensor(value)
    [place] = axes_in(axis, len(a.axes) + 1)
    return tensors.reshaped(a, (*a.axes[:place], ONE, *a.axes[place:]))


def _permute(tape: Tape, value: object, *order: object) -> Tensor:
    a, rank = tensor(value), len(tensor(value).axes)
    return tensors.permuted(a, axes_in(_listed(order), rank) if order else range(rank)[::-1])


def _swapaxes(tape: Tape, value: object, first: int, second: int) -> Tensor:
    order = list(range(len(tensor(value).axes)))
    order[first], order[second] = order[second], order[first]
    return tensors.permuted(tensor(value), order)


def _concatenate(tape: Tape | None, values: Sequence[object], axis: object = 0) -> Tensor:
    parts = [*map(tensor, values)]
    rank, kind = len(parts[0].axes), kind_of(*parts)
    if any(len(part.axes) != rank for part in parts):
        raise Untraceable("arrays with different numbers of axes cannot be joined")
    blocks = tuple(part.term for part in parts)
    [along] = axes_in(axis, rank)
    whole = terms.Block((blocks,) if along else tuple((block,) for block in blocks))
    return of_term(whole, whole.shape[:rank], kind)


def _stack(tape: Tape | None, values: Sequence[object], axis: object = 0) -> Tensor:
    return _concatenate(tape, [_expand_dims(tape, each, axis) for each in values], axis)


def _with_two_axes(value: object, new_axis: int) -> Tensor:
    a = tensor(value)
    return a if a.axes[1:] else _expand_dims(None, _vector(a), new_axis)


def _hstack(tape: Tape, values: Sequence[object]) -> Tensor:
    parts = [a if a.axes else _vector(a) for a in map(tensor, values)]
    return _concatenate(tape, parts, len(parts[0].axes) - 1)


def _require_real(**options: object) -> None:
    for name, value in options.items():
        if name not in ("dtype", "device") or not (value is None or value is real_type):
            raise Untraceable(f"this `{name}` is not traced")


def _filled(entry: Any, tape: Tape, *shape: object, **options: object) -> Tensor:
    _require_real(**options)
    axes = tuple(map(size_in, _listed(shape)))
    tape.need(*(relate(size_term(n), ">=", 0) for n in axes if not n.at_least(terms.NONE)))
    if 0 < len(axes) <= 2 and all(size.at_least(ONE) for size in axes):
        return of_term(terms.Filled(entry, (axes[0], (*axes, ONE)[1])), axes)
    return tensors.of_entries(axes, lambda at: as_term(entry))


def _filled_like(entry: Any, tape: Tape, value: object, **options: object) -> Tensor:
    a = tensor(value)
    made = _filled(entry, tape, [tensors.count([size]) for size in a.axes], **options)
    return made if options.get("dtype") else replace(made, kind=a.kind)


def _eye(tape: Tape, length: object, **options: object) -> Tensor:
    _require_real(**options)
    return of_term(terms.Identity(size := size_in(length)), (size, size))


def _converted(tape: Tape, value: object, dtype: object = None, **options: object) -> Tensor:
    _require_real(dtype=dtype, **options)
    return tensor(value) if dtype is None else replace(tensor(value), kind="real")


def _array(tape: Tape, *values: object, copy: object = True, **options: object) -> Tensor:
    if copy is not True:
        raise Untraceable("this `copy` is not traced")
    return _converted(tape, *values, **options)


def _full(tape: Tape, shape: object, fill_value: object, **options: object) -> Tensor:
    entry = tensor(fill_value)
    made = _multiply(tape, _filled(1, tape, shape, **options), _number(tape, entry))
    return made if options.get("dtype") else replace(made, kind=entry.kind)


def _tile(tape: Tape, value: object, *reps: object) -> Tensor:
    a, counts = tensor(value), _filled(1, tape, *reps)
    if any(ONE not in pair for pair in zip(a.axes[::-1], counts.axes[::-1], strict=False)):
        raise Untraceable("only an axis of length 1 is traced when it is repeated")
    return entrywise(lambda entry, _: entry, a, counts, kind=a.kind)


def _repeat(tape: Tape, value: object, *counts: object, axis: object = None) -> Tensor:
    if tape.is_torch:
        return _tile(tape, value, *counts)
    rank = len(tensor(value).axes)
    [along] = axes_in(counts[1] if counts[1:] else axis, rank)
    return _tile(tape, value, [counts[0] if k == along else 1 for k in range(rank)])


def _cov(
    tape: Tape, value: object, *, rowvar: bool = True, bias: bool = False, ddof: object = None
) -> Tensor:
    a = tensor(value)
    lost = int(not bias) if ddof is None else ddof
    if len(a.axes) == 1:
        return _var(tape, a, ddof=lost)
    data = _permute(tape, a) if rowvar else a
    if not rowvar:
        # Some versions of NumPy take a single row for one variable.
        tape.provisos.append(relate(size_term(a.axes[0]), ">", 1))
    centred = _subtract(tape, data, _mean(tape, data, 0))
    products = _matmul(tape, _permute(tape, centred), centred)
    return _squeeze(tape, _divide(tape, products, _freedom(tape, _count(data, 0), lost)))


def _number(tape: Tape, value: object) -> Tensor:
    return tensors.reshaped(tensor(value), ())


def _square(value: object) -> Term:
    a = tensor(value)
    if len(a.axes) != 2 or a.axes[0] != a.axes[1]:
        raise Untraceable(f"an array of shape {tensors.shape_text(a.axes)} is no square matrix")
    return a.term


def _diagonal(tape: Tape, value: object) -> Tensor:
    return of_term(terms.Diag(_square(value)), tensor(value).axes[:1], tensor(value).kind)


def _diag(tape: Tape, value: object) -> Tensor:
    a = tensor(value)
    return _diagonal(tape, a) if a.axes[1:] else of_term(terms.Diag(a.term), a.axes * 2, a.kind)


def _matrix_power(tape: Tape, value: object, exponent: object) -> Tensor:
    return of_term(_square(value) ** size_term(size_in(exponent)), tensor(value).axes)


def _solve(tape: Tape, matrix: object, right: object, *, assume_a: object = None) -> Tensor:
    # Under these assumptions only one triangle is read.
    if assume_a in ("pos", "positive definite"):
        tape.need(terms.Property(_square(matrix), "positive definite"))
    elif assume_a in ("sym", "symmetric"):
        tape.need(terms.Property(_square(matrix), "symmetric"))
    elif assume_a not in (None, "gen", "general"):
        raise Untraceable(f"assume_a={assume_a!r} is not traced")
    return _matmul(tape, _matrix_power(tape, matrix, -1), tensor(right))


@dataclass(frozen=True, eq=False)
class _Factored:
    """What `cho_factor` gives, which only `cho_solve` can use."""

    _matrix: Tensor
    _lower: object


def _cho_solve(tape: Tape, factored: tuple[object, object], right: object) -> Tensor:
    factor, lower = factored
    if not isinstance(factor, _Factored) or factor._lower is not lower:
        raise Untraceable("`cho_solve` is traced only on what `cho_factor` gives")
    return _solve(tape, factor._matrix, right, assume_a="pos")


def _linear(tape: Tape, value: object, weight: object, bias: object = None) -> Tensor:
    product = _matmul(tape, value, _permute(tape, weight))
    return product if bias is None else _add(tape, product, bias)


def _layer_norm(
    tape: Tape,
    value: object,
    normalized_shape: Sequence[object],
    weight: object = None,
    bias: object = None,
    eps: object = 1e-5,
) -> Tensor:
    axes = tuple(map(size_in, normalized_shape))
    if axes != tensor(value).axes[-len(axes) :]:
        raise Untraceable("`layer_norm` must be given the lengths of the last axes")
    over = range(-len(axes), 0)
    spread = _add(tape, _var(tape, value, over, keepdims=True, ddof=0), eps)
    centred = _subtract(tape, value, _mean(tape, value, over, keepdims=True))
    scores = _divide(tape, centred, _applied("sqrt")(tape, spread))
    scaled = scores if weight is None else _multiply(tape, scores, weight)
    return scaled if bias is None else _add(tape, scaled, bias)


def _loss(losses: Operation) -> Operation:
    def apply(tape: Tape, value: object, target: object, *, reduction: str = "mean") -> Any:
        each = losses(tape, value, target)
        if reduction == "none":
            return each
        if reduction not in ("mean", "sum"):
            raise Untraceable(f"reduction={reduction!r} is not traced")
        return (_mean if reduction == "mean" else _sum)(tape, each)

    return apply


def _cross_entropies(tape: Tape, logits: object, target: object) -> Tensor:
    a, b = tensor(logits), tensor(target)
    if a.axes != b.axes or b.kind != "real" or a.axes[2:]:
        raise Untraceable("`cross_entropy` is traced only with a probability for each class")
    return _negative(tape, _sum(tape, _multiply(tape, b, _log_softmax(tape, a, -1)), -1))


def _slogdet(tape: Tape, value: object) -> tuple[Tensor, Tensor]:
    determinant = terms.Determinant(_square(value))
    return of_term(terms.signum(determinant), ()), of_term(Apply("log", abs(determinant)), ())


def _log(x: Term) -> Term:
    return Apply("log", x)


_ROWS: dict[str, Operation] = {
    "add": _add,
    "subtract sub": _subtract,
    "negative neg": _negative,
    "multiply mul": _multiply,
    "divide true_divide div": _divide,
    "power pow": _power,
    "square": lambda tape, value: _power(tape, value, 2),
    "matmul mm mv bmm": _matmul,
    "dot": _dot,
    "multi_dot": lambda tape, factors: reduce(partial(_dot, tape), factors),
    "vdot": lambda tape, a, b: _matmul(tape, _vector(a), _vector(b)),
    "inner": lambda tape, a, b: _dot(tape, a, _permute(tape, b)),
    "outer": _outer,
    "einsum": _einsum,
    "exp": _applied("exp"),
    "log": _applied("log"),
    "sqrt": _applied("sqrt"),
    "abs absolute fabs": _applied("abs"),
    "sin": _applied("sin"),
    "cos": _applied("cos"),
    "arctan atan": _applied("arctan"),
    "erf": _applied("erf"),
    "gamma": _applied("gamma"),
    "digamma psi": _applied("digamma"),
    "gammaln lgamma": _each(lambda x: _log(Apply("gamma", x))),
    "log1p": _each(lambda x: _log(1 + x)),
    "log2": _each(lambda x: _log(x) / _log(as_term(2))),
    "log10": _each(lambda x: _log(x) / _log(as_term(10))),
    "expm1": _each(lambda x: Apply("exp", x) - 1),
    "logaddexp": _each(lambda x, y: _log(Apply("exp", x) + Apply("exp", y)), 2),
    "rsqrt": _each(lambda x: 1 / Apply("sqrt", x)),
    "expit sigmoid": _each(terms.sigmoid),
    "log_expit logsigmoid": _each(lambda x: _log(terms.sigmoid(x))),
    "logit": _each(terms.logit),
    "tanh": _each(terms.tanh),
    "sinh": _each(terms.sinh),
    "cosh": _each(terms.cosh),
    "tan": _each(terms.tan),
    "softplus": _each(terms.softplus),
    "relu": _each(terms.relu, is_real=False),
    "sign": _each(terms.signum, is_real=False),
    "maximum": _maximum,
    "minimum": _minimum,
    "clip clamp": _clip,
    "where": _where,
    "masked_fill": lambda tape, a, mask, value: _where(tape, mask, value, a),
    "less lt": partial(_compare, "<"),
    "less_equal le": partial(_compare, "<="),
    "greater gt": partial(_compare, ">"),
    "greater_equal ge": partial(_compare, ">="),
    "eq": partial(_compare, "="),
    "not_equal ne": partial(_compare, "!="),
    "logical_and": partial(_logic, lambda a, b: a * b),
    "logical_or": partial(_logic, lambda a, b: a + b - a * b),
    "logical_not": partial(_logic, lambda a: 1 - a),
    "sum": _sum,
    "prod": partial(_total, terms.Product),
    "mean": _mean,
    "average": _average,
    "var": _var,
    "cov": _cov,
    "std": lambda tape, *values, **options: _applied("sqrt")(tape, _var(tape, *values, **options)),
    "norm vector_norm": _norm,
    "amax": partial(_extreme, "max"),
    "amin": partial(_extreme, "min"),
    "max": partial(_max_or_min, "max"),
    "min": partial(_max_or_min, "min"),
    "logsumexp": _logsumexp,
    "softmax": _softmax,
    "log_softmax": _log_softmax,
    "concatenate cat": _concatenate,
    "stack": _stack,
    "hstack": _hstack,
    "vstack": lambda tape, rows: _concatenate(tape, [_with_two_axes(each, 0) for each in rows]),
    "column_stack": lambda tape, columns: _hstack(tape, [_with_two_axes(c, 1) for c in columns]),
    "zeros": partial(_filled, 0),
    "ones": partial(_filled, 1),
    "zeros_like": partial(_filled_like, 0),
    "ones_like": partial(_filled_like, 1),
    "eye identity": _eye,
    "full": _full,
    "tile": _tile,
    "repeat": _repeat,
    "array astype copy clone tensor": _array,
    "diag_indices": lambda tape, length: MainDiagonal(size_in(length)),
    "diag_indices_from": lambda tape, value: MainDiagonal(_square(value).shape[0]),
    "fill_diagonal": lambda tape, a, value: MainDiagonal(a.axes[0]).replaced(a, tensor(value)),
    "item": _number,
    "trace": lambda tape, value: of_term(terms.Trace(_square(value)), (), kind_of(tensor(value))),
    "det": lambda tape, value: of_term(terms.Determinant(_square(value)), ()),
    "logdet": lambda tape, value: of_term(_log(terms.Determinant(_square(value))), ()),
    "slogdet": _slogdet,
    "inv inverse": lambda tape, value: _matrix_power(tape, value, -1),
    "matrix_power": _matrix_power,
    "solve": _solve,
    "cho_factor": lambda tape, value, lower=False: (_Factored(tensor(value), lower), lower),
    "cho_solve": _cho_solve,
    "linear": _linear,
    "layer_norm": _layer_norm,
    "mse_loss": _loss(_each(lambda x, y: (x - y) ** 2, 2)),
    "l1_loss": _loss(_each(lambda x, y: abs(x - y), 2)),
    "binary_cross_entropy_with_logits": _loss(_each(lambda x, y: terms.softplus(x) - y * x, 2)),
    "cross_entropy": _loss(_cross_entropies),
}
_ROWS_THAT_MAY_ALIAS: dict[str, Operation] = {
    "reshape view": lambda tape, a, *shape: tensors.reshaped(tensor(a), _lengths(tensor(a), shape)),
    "ravel flatten": lambda tape, value: _vector(value),
    "squeeze": _squeeze,
    "atleast_1d": lambda tape, value: value if tensor(value).axes else _vector(value),
    "atleast_2d": lambda tape, value: _with_two_axes(value, 0),
    "expand_dims unsqueeze": _expand_dims,
    "transpose": lambda tape, *values: (_swapaxes if tape.is_torch else _permute)(tape, *values),
    "permute t": _permute,
    "swapaxes": _swapaxes,
    "diag": _diag,
    "diagonal": _diagonal,
    "asarray as_tensor to detach contiguous": _converted,
    "float double": lambda tape, value: _converted(tape, value, real_type),
}
OPERATIONS = {
    name: row for names, row in (_ROWS | _ROWS_THAT_MAY_ALIAS).items() for name in names.split()
}
MAY_ALIAS = {"einsum", "clip", *" ".join(_ROWS_THAT_MAY_ALIAS).split()}
"""The result may share its memory with an argument."""
MAY_GIVE_ARRAYS = MAY_ALIAS | {
    "array", "astype", "copy", "where", "zeros", "ones", "full", "zeros_like", "ones_like", "tile",
    "cov",
}  # fmt: skip
"""In NumPy, a result of no axes may be an array, and not a number."""
KEYWORDS = {
    "dim": "axis",
    "keepdim": "keepdims",
    "correction": "ddof",
    "unbiased": "ddof",
    "p": "ord",
    "a_min": "min",
    "a_max": "max",
}
"""Other names of the rows' arguments."""
