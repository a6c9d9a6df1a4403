"""Immutable values that are built once and then shared, since the same ones recur all the time.

Sharing only saves work. Equal values need not be one object, so compare them with `==`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from functools import wraps
from itertools import count
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from derivations.terms.shown import Shown

_MOST_KEPT = 50_000
_SERIAL = count()


class _Built(dict[int, Any]):
    """By hash, which is then worked out only once."""

    room = _MOST_KEPT


_BUILT = _Built()


def stop_sharing() -> None:
    """For good, once a value carries more than `==` sees, so that no equal one can replace it."""
    _BUILT.room = 0
    _BUILT.clear()


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: Any) -> Any:
    """Declares the fields of a subclass of `Shared`."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # Else `dataclass` spends long on making one up.
    found = fields(dataclass(init=False, eq=False, repr=False)(cls))
    cls._names = tuple(field.name for field in found)
    cls._defaults = {field.name: field.default for field in found if field.default is not MISSING}
    return cls


class _Hashed:
    """Each has its hash method in a slot, which Python calls in half the time of a function."""

    __slots__ = ("__hash__",)


_set_hash = vars(_Hashed)["__hash__"].__set__


class Shared(Shown, _Hashed):
    _names: ClassVar[tuple[str, ...]]
    _defaults: ClassVar[dict[str, Any]]
    _fields: tuple[Any, ...]
    _hash: int
    _twin: int
    """The serial number of the oldest value found to be equal, so that trees are compared once."""

    def __new__(cls, *values: Any, **named: Any) -> Self:
        if named or len(values) != len(cls._names):
            if not values and not named:
                return object.__new__(cls)  # For `__setstate__`.
            values = cls._in_order(values, named)
        key = hash((cls.__name__, values))
        found: Self | None = _BUILT.get(key)
        if found is None or type(found) is not cls or found._fields != values:
            found = object.__new__(cls)
            state = found.__dict__
            state.update(zip(cls._names, values, strict=True))
            state["_fields"], state["_hash"], state["_twin"] = values, key, next(_SERIAL)
            _set_hash(found, key.__index__)
            found._complete(state)
            if len(_BUILT) >= _BUILT.room:
                _BUILT.clear()
            if _BUILT.room:
                _BUILT[key] = found
        return found

    @classmethod
    def _in_order(cls, values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        rest = [named.pop(x, cls._defaults.get(x, MISSING)) for x in cls._names[len(values) :]]
        if named or len(values) > len(cls._names) or MISSING in rest:
            raise TypeError(f"{cls.__name__} takes {', '.join(cls._names)}")
        return *values, *rest

    def _complete(self, state: dict[str, Any]) -> None:
        """Check the fields, and add to the state what follows from them."""

    __hash__ = vars(_Hashed)["__hash__"]

    def __eq__(self, other: Any) -> bool:
        if self is other:
            return True
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        if self._twin != other._twin:
            if self._fields != other._fields:
                return False
            vars(self)["_twin"] = vars(other)["_twin"] = min(self._twin, other._twin)
        return True

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """Built anew, since the hash that it keeps holds only in one process."""
        return type(self), self._fields

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases pickled a statement as its fields by name."""
        vars(self).update(vars(type(self)(**state)))
        _set_hash(self, self._hash.__index__)


Value = TypeVar("Value", bound=Shared)
Result = TypeVar("Result")


def kept(function: Callable[[Value], Result]) -> Callable[[Value], Result]:
    """Works it out once for each object, and keeps it there. No caller may change the result."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def recalled(value: Value) -> Result:
        state = value.__dict__
        found: Result = state.get(name, MISSING)
        if found is MISSING:
            found = state[name] = function(value)
        return found

    return recalled
