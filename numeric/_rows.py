"""The rows of a problem, checked, and read a block at a time without copying the whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from . import _inputs, _measurements
from ._inputs import Array, Floats

T = TypeVar("T")

PACKED_ROWS = 256


class Rows(Protocol):
    """Data that can be read again and again, whole or in chunks."""

    def reduce(self, summarise: Callable[["RowBlock"], T], merge: Callable[[T, T], T]) -> T: ...


@dataclass(frozen=True)
class Columns:
    """What the columns of X are called, and how finely each was rounded (0 for integers)."""

    names: tuple[str, ...]
    named_by_user: bool
    epsilons: tuple[float, ...]

    def first(self, count: int) -> "Columns":
        return Columns(self.names[:count], self.named_by_user, self.epsilons[:count])


@dataclass(frozen=True)
class RowBlock:
    groups: list[Array]
    y: Array
    weights: Array | None
    columns: Columns
    first_row: int = 0

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        weights: Any = None,
        name: str = "X",
        *,
        names: tuple[str, ...] | None = None,
        first_row: int = 0,
        targets: Sequence[str] = (),
    ) -> "RowBlock":
        """Where y has several columns, named `targets`, all but its last stand beside X."""
        groups = _measurements.column_groups(X, name)
        *others, target = _columns_of(y) if targets else [_inputs.vector(y, "y")]
        weighting = None if weights is None else _inputs.vector(weights, "weights")
        rows = len(groups[0])
        for label, other in (("y", target), ("weights", weighting)):
            if other is not None and len(other) != rows:
                raise ValueError(
                    f"unequal lengths: {name} has {rows} rows, but {label} has {len(other)}"
                )
        _measurements.require_same_labels({name: X, "y": y, "weights": weights})
        epsilons = tuple(_epsilon(group) for group in groups for _ in range(group.shape[1]))
        given = names or _inputs.column_names(X)
        default = ("x",) if len(epsilons) == 1 else tuple(f"x{j}" for j in range(len(epsilons)))
        epsilons += tuple(map(_epsilon, others))
        columns = Columns((*(given or default), *targets[:-1]), bool(given), epsilons)
        groups = [*groups, *(column[:, None] for column in others)]
        table = cls(groups, target, weighting, columns, first_row)
        if weighting is not None and rows and not 0 <= weighting.min() <= weighting.max() < np.inf:
            table.require_finite()
            row = first_row + int(np.argmin(weighting))
            raise ValueError(f"weights contains a negative number, in row {row}")
        return table

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice) -> "RowBlock":
        weights = None if self.weights is None else self.weights[rows]
        groups = [group[rows] for group in self.groups]
        first_row = self.first_row + (rows.start or 0)
        return replace(self, groups=groups, y=self.y[rows], weights=weights, first_row=first_row)

    def response(self, width: int, column: int) -> "RowBlock":
        """The first `width` columns as X, and one of the others as y."""
        groups, y = self.groups[: len(self.groups) + width - self.width], self.each_column()
        return replace(self, groups=groups, y=y[width + column], columns=self.columns.first(width))

    @property
    def width(self) -> int:
        return len(self.columns.names)

    @property
    def observations(self) -> int:
        """The rows that count: those of positive weight."""
        return len(self) if self.weights is None else int(np.count_nonzero(self.weights))

    def reduce(self, summarise: Callable[["RowBlock"], T], merge: Callable[[T, T], T]) -> T:
        return summarise(self)

    def blocks(self, rows: int) -> Iterator["RowBlock"]:
        return (self[start : start + rows] for start in range(0, len(self), rows))

    def features(self, rows: slice = slice(None)) -> Floats:
        """Some rows of X in float64: a view if X is stored so."""
        if len(self.groups) == 1:
            return np.asarray(self.groups[0][rows], dtype=np.float64)
        if len(self.groups) < self.width:
            return np.hstack([group[rows] for group in self.groups], dtype=np.float64)
        return np.array([group[rows, 0] for group in self.groups], dtype=np.float64).T

    def each_column(self) -> list[Array]:
        """The columns of X, then y, in the types that they are stored in."""
        return [*(column for group in self.groups for column in group.T), self.y]

    def packed_columns(self) -> list[Array]:
        """`each_column`, contiguous. Copying a few rows at a time reads X only once."""
        groups = [np.empty(group.shape, group.dtype, order="F") for group in self.groups]
        for packed, group in zip(groups, self.groups, strict=True):
            step = len(group) if group.strides[0] == group.itemsize else PACKED_ROWS
            for start in range(0, len(group), step):
                packed[start : start + step] = group[start : start + step]
        return replace(self, groups=groups).each_column()

    def fits_float64(self) -> bool:
        arrays = [*self.groups, self.y, self.weights]
        return all(_measurements.fits_float64(array) for array in arrays if array is not None)

    def distinct_values(self, enough: int) -> set[float]:
        """The first column's values in the rows that count, until there are `enough`."""
        seen: set[float] = set()
        for block in self.blocks(1 << 14):
            x = block.each_column()[0]
            counted = x if block.weights is None else x[block.weights > 0]
            seen.update(np.unique(counted)[:enough].tolist())
            if len(seen) >= enough:
                break
        return seen

    def require_finite(self) -> None:
        labels = [*(f"column {name!r}" for name in self.columns.names), "y"]
        for block in self.blocks(1 << 14):
            for label, column in zip(labels, block.each_column(), strict=True):
                _measurements.require_finite(column, label, block.first_row)
            if block.weights is not None:
                _measurements.require_finite(block.weights, "weights", block.first_row)


def aligned(rows: int, length: int) -> Floats:
    """An empty buffer whose rows start on cache lines, and do not all compete for the same ones."""
    stride = (-(-length // 8) | 1) * 8
    memory = np.empty(rows * stride + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + rows * stride].reshape(rows, stride)[:, :length]


def _columns_of(y: Any) -> list[Array]:
    return [column for group in _measurements.column_groups(y, "y") for column in group.T]


def _epsilon(array: Array) -> float:
    if array.dtype.kind != "f":
        return 0.0
    return max(float(np.finfo(array.dtype).eps), float(np.finfo(np.float64).eps))
