"""The most general sizes that fit some chains, by unification. What cannot fit is left out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from derivations.readers.latex.inference.kinds import Kinds, forms_in
from derivations.readers.latex.inference.skeletons import Constraint, Skeleton
from derivations.readers.latex.unify import guessed_size, is_guessed
from derivations.terms import NONE, ONE, SCALAR, Shape, Size
from derivations.terms.tree import total

_OWN = "?"
"""Starts the name of a size that belongs to one place, such as that of a bare I."""


def _is_variable(name: str) -> bool:
    return name.startswith(_OWN) or is_guessed(name)


class Extents:
    def __init__(self, kinds: Kinds, fixed: Mapping[str, Shape]) -> None:
        self.kinds = kinds
        self.misfits: set[Skeleton] = set()
        self._shapes = dict(fixed)
        self._solved: dict[str, Size] = {}
        self._count = 0
        self._fits = True
        self._never_scalar: list[Shape] = []
        self._tall: list[Shape] = []

    def solve(self, skeletons: Sequence[Skeleton], may_be_square: set[str]) -> None:
        for key in sorted({key for each in skeletons for key in each.keys} - set(self._shapes)):
            shape = self.shape(key)
            if shape != SCALAR and (key in self.kinds.firm or self.kinds.looks[key].is_capital):
                self._never_scalar.append(shape)
        for key in sorted(_regressors(skeletons) - may_be_square):
            self._tall += [shape] if ONE not in (shape := self.shape(key)) else []
        self._tall = [shape for shape in self._tall if shape[0] != shape[1]]
        for each in skeletons:
            self._fits = True
            for form in each.forms:
                self._of(form)
            self.misfits.update([] if self._fits else [each])

    def shape(self, key: str) -> Shape:
        if key not in self._shapes:
            kind, shown = self.kinds.found[key], unindexed(key)
            if kind == "matrix":
                shape = guessed_size("rows", shown), guessed_size("cols", shown)
            else:
                size = guessed_size("dim", shown)
                shape = size if kind == "column" else ONE, size if kind == "row" else ONE
            self._shapes[key] = shape
        return self._settled(self._shapes[key])

    def _settled(self, shape: Shape) -> Shape:
        return self._size(shape[0]), self._size(shape[1])

    def _size(self, size: Size) -> Size:
        for name, times in size.parts:
            if name in self._solved:
                value = self._solved[name] = self._size(self._solved[name])
                size = size.plus(value.minus(Size.named(name)), times)
        return size

    def _fresh(self) -> Size:
        self._count += 1
        return Size.named(f"{_OWN}{self._count}")

    def unify(self, first: Size, second: Size) -> None:
        gap = self._size(first.minus(second))
        if gap == NONE:
            return
        # The name that sorts first stays, so that the order of the chains does not matter.
        for name, times in sorted(gap.parts, key=lambda p: (p[0][0] == _OWN, p[0]), reverse=True):
            value = NONE.plus(gap.plus(Size.named(name), -times), -times)
            if _is_variable(name) and abs(times) == 1 and value.at_least(ONE):
                if not self._is_suspect(Size.named(name), value):
                    self._solved[name] = value
                    return
        self._fits = False

    def _is_suspect(self, variable: Size, value: Size) -> bool:
        """Whether it makes a scalar of a vector or matrix, or a design matrix square."""

        def after(shape: Shape) -> list[Size]:
            return [value if size == variable else size for size in self._settled(shape)]

        if value == ONE and any(after(shape) == [ONE, ONE] for shape in self._never_scalar):
            return True
        return any(len(set(after(shape))) == 1 for shape in self._tall)

    def _alike(self, shapes: Sequence[Shape | None]) -> Shape | None:
        known = [shape for shape in shapes if shape]
        for first, second in pairwise(known):
            self.unify(first[0], second[0])
            self.unify(first[1], second[1])
        return max(map(self._settled, known), key=lambda shape: shape != SCALAR, default=None)

    def _of(self, form: Constraint) -> Shape | None:
        parts = list(map(self._of, form.parts))
        first = parts[0] if parts else None
        match form.operation:
            case "name" if form.key == "I" and self.kinds.found["I"] == "matrix":
                return (size := self._fresh()), size
            case "name":
                return self.shape(form.key)
            case "fixed" | "dot":
                return form.shape
            case "ones":
                return self._fresh(), ONE
            case "sum":
                return self._alike(parts)
            case "product":
                return self._product(form, parts)
            case "transpose":
                inside = forms_in(*form.parts)
                self._fits &= any(self.kinds.of(each) != "scalar" for each in inside)
                return first and (first[1], first[0])
            case "entrywise":
                return first
            case "scalar":
                self._alike([first, SCALAR])
                return SCALAR
            case "inverse" | "power" | "square" | "bars":
                if first and (form.operation != "bars" or ONE not in first):
                    self.unify(*first)
                return first if form.operation in ("inverse", "power") else SCALAR
            case "norm":
                self._fits &= first != SCALAR
                return SCALAR
            case "variance" | "diagonal":
                return (first[0], first[0]) if first and first[1] == ONE else None
            case "derivative":
                return parts[1] if first == SCALAR else first if parts[1] == SCALAR else None
            case "block":
                return self._block(parts, form.width)
            case "unknown" | "array":
                return None

    def _product(self, form: Constraint, parts: list[Shape | None]) -> Shape | None:
        runs: list[Shape] = []
        is_known = True
        for before, part in zip((form, *form.parts), parts, strict=False):
            shape = part and self._settled(part)
            if shape is None:
                runs, is_known = [], False
            elif shape == SCALAR:
                continue
            elif runs and runs[-1][1] == ONE == shape[1] and before.operation == "dot":
                self.unify(runs.pop()[0], shape[0])
            elif runs and (runs[-1][1] == ONE) == (shape[0] == ONE):
                self.unify(runs[-1][1], shape[0])
                joined = self._settled((runs.pop()[0], shape[1]))
                runs += [] if joined == SCALAR else [joined]
            else:
                runs.append(shape)
        self._fits &= len(runs) <= 1
        return (runs[0] if runs else SCALAR) if is_known and len(runs) <= 1 else None

    def _block(self, cells: list[Shape | None], width: int) -> Shape:
        heights = [self._fresh() for _ in cells[::width]]
        widths = [self._fresh() for _ in range(width)]
        for k, cell in enumerate(cells):
            self._alike([cell, (heights[k // width], widths[k % width])])
        return self._settled((total(heights), total(widths)))

    def is_own(self, size: Size) -> bool:
        return any(name.startswith(_OWN) for name, _ in size.parts)


def unindexed(key: str) -> str:
    key = key.removesuffix("()")
    for number, index in enumerate("ijklmnrst", 1):
        key = key.replace(f"#{number}", index)
    return key


def _regressors(skeletons: Sequence[Skeleton]) -> set[str]:
    """The X of (XᵀX)⁻¹ or (XᵀWX)⁻¹, which nobody writes of a square matrix."""
    found = set()
    for form in forms_in(*(form for each in skeletons for form in each.forms)):
        if form.operation == "inverse" and form.parts[0].operation == "product":
            first, *_, last = form.parts[0].parts
            if first.operation == "transpose" and first.parts[0].key == last.key != "":
                found.add(last.key)
    return found
