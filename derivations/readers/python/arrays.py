"""What traced code handles in place of arrays, numbers and sizes.

Whatever would give away a value or a size, as a branch, a loop or a key does, is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from derivations import terms
from derivations.readers.python import subscripts, tensors
from derivations.readers.python.operations.creation import real_type
from derivations.readers.python.operations.reductions import Ranked
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.operations.table import (
    KEYWORDS,
    MAY_ALIAS,
    MAY_GIVE_ARRAYS,
    OPERATIONS,
)
from derivations.readers.python.tape import Tape, Untraceable, current_line
from derivations.readers.python.tensors import Tensor
from derivations.terms import Sign, Size, relate

_OPPOSITES: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Memory:
    """Shared by an array and its views. After a write, only the one written through is known."""

    def __init__(self) -> None:
        self.writes = 0
        self.is_shared_outside = False
        """Whether a write would outlast the call, as one to a global array does."""

    def note_write(self) -> None:
        if self.is_shared_outside:
            raise Untraceable("an array that outlasts the call is changed in place")
        self.writes += 1


class TracedArray:
    __array_ufunc__ = None

    def __init__(self, tape: Tape, value: Tensor, memory: Memory | None = None) -> None:
        self._tape, self._memory = tape, memory or Memory()
        self._is_mutable = bool(value.axes) or tape.is_torch
        self._may_be_array = False
        """NumPy has arrays of no axes, which `+=` changes, beside numbers, which it replaces."""
        self._taken_from: tuple[object, object] = (None, None)
        self._hold(value)

    def _hold(self, value: Tensor) -> None:
        self._held, self._writes_seen = value, self._memory.writes
        if value.written is not None and (line := current_line()):
            self._tape.lines.setdefault(value.written, line)

    @property
    def _value(self) -> Tensor:
        if self._writes_seen != self._memory.writes:
            raise Untraceable("this array shares its memory with one that was changed in place")
        return self._held

    def _write(self, value: Tensor) -> TracedArray:
        if self._value.kind != "real" or value.axes != self._value.axes:
            raise Untraceable("an update in place must keep the shape of an array of floats")
        self._memory.note_write()
        self._hold(replace(value, kind="real"))
        return self

    def _update(self, name: str, *values: object, **options: object) -> Any:
        result = call(self._tape, name, self, *values, **options)
        if self._is_mutable:
            return self._write(result._value)
        if self._may_be_array:
            self._memory.note_write()
            result._may_be_array = True
        return result

    def __getitem__(self, key: object) -> TracedArray:
        part = subscripts.picked(self._tape, self._value, unwrapped(key))
        has_dots = any(each is Ellipsis for each in (key if isinstance(key, tuple) else [key]))
        is_view = part.axes or self._tape.is_torch or has_dots
        made = TracedArray(self._tape, part, self._memory if is_view else None)
        made._may_be_array = has_dots
        made._taken_from = self, key
        return made

    def __setitem__(self, key: object, value: object) -> None:
        new = tensor(unwrapped(value))
        if isinstance(value, TracedArray) and value._memory is self._memory:
            # `a[k] += b` writes once through the view a[k], and then stores that view at k.
            is_stored_back = value._taken_from[0] is self and value._taken_from[1] is key
            if is_stored_back and self._writes_seen == self._memory.writes - 1:
                self._writes_seen += 1
        self._write(subscripts.overwritten(self._tape, self._value, unwrapped(key), new))

    def __getattr__(self, name: str) -> Any:
        if name in _ATTRIBUTES:
            return _ATTRIBUTES[name](self)
        if name in OPERATIONS and not (name == "where" and self._tape.is_torch):
            return partial(call, self._tape, name, self)
        if (
            self._tape.is_torch
            and name.endswith("_")
            and name[:-1] in OPERATIONS.keys() - MAY_ALIAS - {"copy", "fill_diagonal"}
        ):
            return partial(self._update, name[:-1])
        if name.startswith("__"):
            raise AttributeError(name)
        raise Untraceable(f"`.{name}` is not traced")

    def __iter__(self) -> Iterator[TracedArray]:
        if not self._value.axes or self._value.axes[0].parts:
            raise Untraceable("a loop over an axis of any length is not traced")
        return (self[k] for k in range(self._value.axes[0].constant))

    def __bool__(self) -> bool:
        if not self._value.axes:
            term = self._value.term
            test = self._tape.comparisons.get(term, relate(term, "!=", 0))
            opposite = relate(test.left, _OPPOSITES[test.sign], test.right)
            for statement in filter(self._tape.is_evident, (test, opposite)):
                self._tape.need(statement)
                return statement is test
        raise Untraceable("a branch depends on a size or a value")

    def _refuse(self, *_: object) -> NoReturn:
        raise Untraceable("a size or a value is used as a plain Python number, as by a loop")

    __index__ = __int__ = __float__ = __hash__ = __len__ = __contains__ = _refuse

    def __repr__(self) -> str:
        raise Untraceable("a size or a value is turned into text")


def number(tape: Tape, value: Tensor) -> TracedArray:
    """A Python number, which `+=` replaces where it would change a tensor."""
    made = TracedArray(tape, value)
    made._is_mutable = False
    return made


def length(tape: Tape, *sizes: Size) -> TracedArray | int:
    value = tensors.count(sizes)
    literal = terms.constant_value(value.term)
    return number(tape, value) if literal is None else int(literal)


def unwrapped(value: object) -> object:
    if isinstance(value, TracedArray):
        return value._value
    if isinstance(value, slice):
        return slice(*map(unwrapped, (value.start, value.stop, value.step)))
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(unwrapped, value))
    return value


def call(tape: Tape, name: str, /, *values: object, **options: object) -> Any:
    named = {KEYWORDS.get(key, key): unwrapped(value) for key, value in options.items()}
    try:
        result = OPERATIONS[name](tape, *map(unwrapped, values), **named)
    except TypeError:
        raise Untraceable(f"`{name}` is not traced with these arguments") from None
    if isinstance(result, tuple):
        parts = (TracedArray(tape, part) if isinstance(part, Tensor) else part for part in result)
        return (Ranked if isinstance(result, Ranked) else tuple)(parts)
    if isinstance(result, subscripts.MainDiagonal):
        return result
    if name == "fill_diagonal":
        changed: Any = values[0]
        changed._write(result)
        return None
    if name == "item":
        return number(tape, result)
    arrays = [value for value in values if isinstance(value, TracedArray)]
    is_view = name in MAY_ALIAS and len(arrays if name == "einsum" else arrays[:1]) == 1
    made = TracedArray(tape, tensor(result), arrays[0]._memory if is_view else None)
    if arrays and not any(each._is_mutable for each in arrays) and not made._value.axes:
        made._is_mutable = False
    made._may_be_array = name in MAY_GIVE_ARRAYS
    return made


def _shape(array: TracedArray) -> tuple[TracedArray | int, ...]:
    return tuple(length(array._tape, size) for size in array._value.axes)


def _size(array: TracedArray) -> object:
    if array._tape.is_torch:
        return lambda dim=None: _shape(array) if dim is None else _shape(array)[dim]
    return length(array._tape, *array._value.axes)


_ATTRIBUTES: dict[str, Callable[[TracedArray], object]] = {
    "shape": _shape,
    "size": _size,
    "numel": lambda array: lambda: length(array._tape, *array._value.axes),
    "ndim": lambda array: len(array._value.axes),
    "dim": lambda array: lambda: len(array._value.axes),
    "T": lambda array: call(array._tape, "permute", array),
    "mT": lambda array: call(array._tape, "swapaxes", array, -2, -1),
    "dtype": lambda array: real_type if array._value.kind == "real" else object(),
    "device": lambda array: None,
}
_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div", "pow": "pow"}
_ARITHMETIC |= {"matmul": "matmul", "and": "logical_and", "or": "logical_or"}
_OTHERS = {name: name for name in ("lt", "le", "gt", "ge", "eq", "ne", "neg", "abs")}
_OTHERS |= {"invert": "logical_not"}


def _install_operators() -> None:
    def method(name: str, step: int = 1) -> Callable[..., Any]:
        return lambda *operands: call(operands[0]._tape, name, *operands[::step])

    def update(name: str) -> Callable[..., Any]:
        return lambda array, other: array._update(name, other)

    for symbol, name in (_ARITHMETIC | _OTHERS).items():
        setattr(TracedArray, f"__{symbol}__", method(name))
    for symbol, name in _ARITHMETIC.items():
        setattr(TracedArray, f"__r{symbol}__", method(name, -1))
        setattr(TracedArray, f"__i{symbol}__", update(name))


_install_operators()
