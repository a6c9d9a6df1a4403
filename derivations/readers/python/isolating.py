"""A copy of a user's function that can reach nothing but traced operations and plain constants.

Its code runs as it is, so lambdas and notebook cells need no source. Each global, closure cell and
default is replaced: a library's function by its row of the table, a helper by its own copy.
"""

from __future__ import annotations

import builtins
import dis
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial, reduce
from itertools import pairwise
from types import CellType, FunctionType, MappingProxyType, MethodType
from typing import Any

import numpy as np

from derivations.readers.python.arrays import TracedArray, call, length, number
from derivations.readers.python.inspecting import LIBRARIES, code_within, is_users_own
from derivations.readers.python.operations.creation import real_type
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.operations.table import OPERATIONS
from derivations.readers.python.tape import TRACED, Tape, Untraceable

_REAL_TYPES = ("float", "double", "float32", "float64")
_IDLE_CONTEXTS = ("errstate", "no_grad")
_HARMLESS_BUILTINS = (
    "range", "zip", "enumerate", "reversed", "list", "tuple", "dict", "map", "all", "any", "bool",
    "slice", "Ellipsis", "Exception", "ValueError", "TypeError", "AssertionError", "RuntimeError",
    "NotImplementedError",
)  # fmt: skip
_LARGEST_CONSTANT = 64
_REDUCTIONS = {"add": "sum", "multiply": "prod", "logaddexp": "logsumexp"}


def _require_plain_flow(function: FunctionType) -> None:
    for code in code_within(function.__code__):
        for first, second in pairwise(dis.get_instructions(code)):
            # A handler could catch what tracing raises, and then go where the real run does not.
            is_handler = first.opname == "PUSH_EXC_INFO" and second.opname != "WITH_EXCEPT_START"
            is_kept = first.opname == "STORE_GLOBAL" or (
                first.opname == "STORE_DEREF" and first.argval in function.__code__.co_freevars
            )
            is_prying = first.opname.startswith("LOAD_") and first.argval == "__class__"
            if (first.opname, type(first.argval), second.opname) == ("LOAD_CONST", int, "IS_OP"):
                raise Untraceable(f"`{function.__name__}` compares a number by `is`")
            if is_handler or is_kept or is_prying:
                what = "`try`" if is_handler else f"state in `{first.argval}`"
                raise Untraceable(f"`{function.__name__}` uses {what}, which is not traced")


def _library_names(value: object) -> Iterator[tuple[str, str]]:
    """Each loaded library that offers the value under a name that we know."""
    for library in LIBRARIES:
        offered = vars(sys.modules[library]) if library in sys.modules else {}
        for name in (*_REAL_TYPES, *_IDLE_CONTEXTS, *OPERATIONS):
            if name in offered and offered[name] is value:
                yield library, name


class ReadOnly:
    """A module or another object, whose attributes are isolated as they are read."""

    _isolation: Isolation

    def __init__(self, isolation: Isolation, original: object) -> None:
        vars(self).update(_isolation=isolation, _original=original)

    def __getattr__(self, name: str) -> object:
        return self._isolation.of(getattr(self._original, name))

    def _refuse(self, *_: object, **__: object) -> Any:
        name = getattr(self._original, "__name__", type(self._original).__name__)
        raise Untraceable(f"`{name}` is not traced")

    __call__ = __setattr__ = __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = _refuse


class LibraryFunction:
    """A row of the table, with the other ways in which NumPy lets it be called."""

    def __init__(self, apply: Callable[..., Any], name: str) -> None:
        self._apply, self._name = apply, name

    def __call__(self, /, *values: object, **options: object) -> Any:
        return self._apply(self._name, *values, **options)

    def __getitem__(self, parts: object) -> Any:
        """`np.c_[a, b]`"""
        return self(parts if isinstance(parts, tuple) else (parts,))

    def outer(self, left: Any, right: Any) -> Any:
        return self(left[(..., *[None] * right.ndim)], right)

    def reduce(self, value: object, axis: object = 0, **options: object) -> Any:
        if self._name not in _REDUCTIONS:
            raise Untraceable(f"`{self._name}.reduce` is not traced")
        return self._apply(_REDUCTIONS[self._name], value, axis, **options)


class Isolation:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._made: dict[int, tuple[object, object]] = {}
        self._builtins = {
            **{name: getattr(builtins, name) for name in _HARMLESS_BUILTINS},
            "__import__": lambda *given: self.of(builtins.__import__(*given)),
            "len": self._len,
            "float": real_type,
            "abs": abs,
            "pow": pow,
            "sum": self._sum,
            "max": partial(self._extreme, "max"),
            "min": partial(self._extreme, "min"),
            "print": lambda *_, **__: None,
        }

    def of(self, value: object) -> Any:
        """The same object always gives the same, so that `is` tells what it did."""
        if type(value) is float and value in (math.pi, math.e):
            return number(self._tape, tensor(value))
        if value is None or type(value) in (bool, int, float, str):
            return value
        if id(value) not in self._made:
            self._made[id(value)] = value, self._isolated(value)
        return self._made[id(value)][1]

    def _isolated(self, value: object) -> object:
        for library, name in _library_names(value):
            if name in _REAL_TYPES:
                return real_type
            if name in _IDLE_CONTEXTS:
                return lambda **_: nullcontext()
            return LibraryFunction(partial(self._call, library), name)
        match value:
            case np.ndarray() | np.generic() if type(value).__module__ == "numpy":
                if value.size > _LARGEST_CONSTANT:
                    raise Untraceable("a large array is used that is no parameter")
                constant = TracedArray(self._tape, tensor(value.tolist()))
                constant._memory.is_shared_outside = True
                constant._may_be_array = isinstance(value, np.ndarray)
                return constant
            case FunctionType() if is_users_own(value):
                return self._function(value)
            case MethodType():
                return partial(self.of(value.__func__), self.of(value.__self__))
            case partial():
                keywords = {name: self.of(each) for name, each in value.keywords.items()}
                return partial(self.of(value.func), *map(self.of, value.args), **keywords)
            case list() | tuple() if type(value) in (list, tuple):
                return tuple(map(self.of, value))
            case dict() if type(value) is dict:
                return MappingProxyType({key: self.of(each) for key, each in value.items()})
        return real_type if value is float else ReadOnly(self, value)

    def _function(self, function: FunctionType) -> FunctionType:
        _require_plain_flow(function)
        space: dict[str, object] = {TRACED: True, "__builtins__": self._builtins}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        made = FunctionType(function.__code__, space, function.__name__, None, cells)
        # Entered before its globals are, since it may be among them.
        self._made[id(function)] = function, made
        for code in code_within(function.__code__):
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and step.argval in function.__globals__:
                    space[step.argval] = self.of(function.__globals__[step.argval])
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.of(original.cell_contents)
        made.__defaults__ = self.of(function.__defaults__)
        made.__kwdefaults__ = dict(self.of(function.__kwdefaults__) or {})
        return made

    def _call(self, library: str, name: str, /, *values: object, **options: object) -> Any:
        result = call(self._tape, name, *values, **options)
        if library.startswith("torch") == self._tape.is_torch and library != "math":
            if self._tape.is_torch and isinstance(result, TracedArray):
                result._is_mutable = True
            return result
        if self._tape.is_torch or library == "math":
            # NumPy's arrays and PyTorch's tensors follow other rules, so only numbers may cross.
            return result.item()
        raise Untraceable("PyTorch is called on NumPy's arrays")

    def _len(self, value: Any) -> object:
        if isinstance(value, TracedArray):
            return length(self._tape, value._value.axes[0])
        return len(value)

    def _sum(self, values: Any, start: object = 0) -> object:
        if isinstance(values, TracedArray):
            return start + call(self._tape, "sum", values, 0)
        return sum(values, start)  # type: ignore[call-overload]

    def _extreme(self, name: str, /, *values: Any) -> object:
        if isinstance(values[0], TracedArray) and not values[1:]:
            return call(self._tape, f"a{name}", values[0].ravel())
        items = list(values if values[1:] else values[0])
        if not any(isinstance(item, TracedArray) for item in items):
            return getattr(builtins, name)(items)
        return reduce(partial(call, self._tape, f"{name}imum"), items).item()
