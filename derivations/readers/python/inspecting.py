"""What can be seen of a user's function without running it, and how to call it."""

from __future__ import annotations

import dis
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

LIBRARIES = [
    "math",
    "numpy",
    "numpy.linalg",
    "scipy.linalg",
    "scipy.special",
    "torch",
    "torch.linalg",
    "torch.special",
    "torch.nn.functional",
]
_PACKAGES = {library.partition(".")[0] for library in LIBRARIES}


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def is_users_own(value: object) -> bool:
    return str(getattr(value, "__module__", "")).partition(".")[0] not in _PACKAGES


def reachable_functions(function: Callable[..., object]) -> Iterator[FunctionType]:
    """The function, and the user's own helpers that it names."""
    pending: list[object] = [function]
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, partial | MethodType):
            pending.append(value.func if isinstance(value, partial) else value.__func__)
        elif isinstance(method := inspect.getattr_static(type(value), "__call__", 0), FunctionType):
            pending.append(method)
        if isinstance(value, FunctionType) and is_users_own(value) and id(value) not in seen:
            seen.add(id(value))
            yield value
            pending += [each for each in _named_by(value) if callable(each)]


def _named_by(function: FunctionType) -> list[object]:
    names = {name for code in code_within(function.__code__) for name in code.co_names}
    found = [function.__globals__[name] for name in sorted(names & function.__globals__.keys())]
    return [*found, *inspect.getclosurevars(function).nonlocals.values()]


def packages_named(function: Callable[..., object]) -> set[str]:
    """By it or a helper, in its code or in an annotation."""
    homes: list[object] = []
    for each in reachable_functions(function):
        homes += [
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
            for value in _named_by(each)
        ]
        homes += [name for code in code_within(each.__code__) for name in code.co_names]
        for word, home in (("Tensor", "torch"), ("ndarray", "numpy")):
            homes += [home for note in each.__annotations__.values() if word in str(note)]
    return {str(home).partition(".")[0] for home in homes} & _PACKAGES


def is_written_for_torch(function: Callable[..., object]) -> bool:
    """Whether it names PyTorch, or else names no library and uses what only tensors have."""
    if named := packages_named(function) - {"math"}:
        return "torch" in named
    if "torch" not in sys.modules:
        return False
    methods = set(dir(sys.modules["torch"].Tensor)) - set(dir(np.ndarray))
    codes = [code for each in reachable_functions(function) for code in code_within(each.__code__)]
    keywords = (each for code in codes for each in code.co_consts if isinstance(each, tuple))
    return any("dim" in each or "keepdim" in each for each in keywords) or any(
        second.opname in ("LOAD_ATTR", "LOAD_METHOD")
        and second.argval in methods
        and first.opname != "LOAD_GLOBAL"
        and first.argval not in ("self", "math")
        for code in codes
        for first, second in pairwise(dis.get_instructions(code))
    )


def literals(function: Callable[..., object]) -> set[int]:
    """The whole numbers in it and its helpers, past which it may do something else."""
    found: list[object] = []
    for each in reachable_functions(function):
        found += [constant for code in code_within(each.__code__) for constant in code.co_consts]
        found += [*_named_by(each), *(each.__defaults__ or ())]
    return {abs(each) for each in found if type(each) is int}


def by_name(
    like: Callable[..., object], function: Callable[..., object], arguments: Mapping[str, object]
) -> object:
    """Call it. Parameters that `like` takes only by position are passed so."""
    parameters = inspect.signature(like).parameters.values()
    placed = [p.name for p in parameters if p.kind is p.POSITIONAL_ONLY and p.name in arguments]
    named = {name: value for name, value in arguments.items() if name not in placed}
    return function(*(arguments[name] for name in placed), **named)
