"""Which names are scalars, columns, rows or matrices: first by evidence, and then by convention."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from derivations.readers.latex.inference.skeletons import Constraint, Skeleton
from derivations.terms import ONE, Shape

Kind = Literal["scalar", "column", "row", "matrix"]
_FLIPPED: dict[Kind | None, Kind] = {"column": "row", "row": "column"}
_KINDS: dict[tuple[bool, bool], Kind] = {
    (False, False): "scalar",
    (True, False): "column",
    (False, True): "row",
    (True, True): "matrix",
}
_MATRIX_LETTERS = {*"ABCD"}
_LOSS_LETTERS = {*"CEFJL"}
_ACTIVATIONS = {"tanh", "sigmoid", "ReLU", "relu"}
_SHAPED = ("column", "row", "matrix")


@dataclass(frozen=True)
class Looks:
    """What the spelling of a name suggests."""

    is_capital: bool = False
    is_bold: bool = False
    is_word: bool = False
    is_sequence: bool = False
    """Its letter also stands with an index."""
    is_member: bool = False
    is_entry: bool = False
    """It has two indices or more."""
    is_random: bool = False
    kin: str = ""
    """The key whose kind it shares if nothing shows its own: β for β̂, and xᵢ for x₁."""


def kind_of_shape(shape: Shape) -> Kind:
    return _KINDS[shape[0] != ONE, shape[1] != ONE]


def forms_in(*forms: Constraint) -> list[Constraint]:
    found, pending = [], [*reversed(forms)]
    while pending:
        found.append(form := pending.pop())
        pending += reversed(form.parts)
    return found


class Kinds:
    def __init__(self, looks: Mapping[str, Looks], known: Mapping[str, Kind]) -> None:
        self.looks, self.found = looks, dict(known)
        self.firm: set[str] = set()
        """Keys whose own use shows that they are no scalars."""
        self._forms: dict[Skeleton, list[Constraint]] = {}
        self._pending: dict[Skeleton, list[Constraint]] = {}

    def gather(self, skeletons: Sequence[Skeleton]) -> None:
        """Draw what the evidence of these chains shows."""
        for each in skeletons:
            self._forms[each] = self._pending[each] = forms_in(*each.forms)
        self._each(self._shaped_by_notation, spread=False)
        self._each(self._scalar_by_place, spread=False)
        self._each(self._shaped_inside, spread=False)
        self._each(self._determinant, spread=False)
        self._spread()
        self._each(self._array)
        self._each(self._matrix_function, spread=False)
        self._each(self._scalar_by_function)

    def complete(self) -> None:
        """Give the other names the kind that convention suggests, the surer conventions first."""
        self._each(self._entries_and_random_variables)
        self._each(self._losses)
        self._identity()
        self._each(self._matrix_times_vector)
        self._each(self._members_and_dots)
        self._whole_sequences()
        self._each(self._beside_a_matrix)
        self._each(self._beside_a_small_letter)
        for is_capital in (True, False):
            for key in {key for each in self._forms for key in each.keys}:
                if self.looks[key].is_capital == is_capital and not self.looks[key].kin:
                    self.found.setdefault(key, "matrix" if is_capital else "scalar")
            self._spread()
        for key in {key for each in self._forms for key in each.keys}:
            self.found.setdefault(key, "matrix" if self.looks[key].is_capital else "scalar")

    def _open(self) -> list[Skeleton]:
        return [each for each in self._forms if not each.keys <= self.found.keys()]

    def _each(self, rule: Callable[[Constraint], None], spread: bool = True) -> None:
        count = len(self.found)
        for each in self._open():
            for form in self._open_forms(each):
                rule(form)
        if spread and len(self.found) > count:
            self._spread()

    def _spread(self) -> None:
        pending = self._open()
        while pending:
            count = len(self.found)
            for each in pending:
                for form in self._open_forms(each):
                    self._by_neighbours(form)
            if len(self.found) == count:
                for key in [key for each in self._open() for key in sorted(each.keys)]:
                    if kind := self.found.get(self.looks[key].kin):
                        self.found.setdefault(key, kind)
            new = set(list(self.found)[count:])
            pending = [each for each in self._open() if not each.keys.isdisjoint(new)]

    def of(self, form: Constraint) -> Kind | None:
        match form.operation:
            case "name":
                return self.found.get(form.key)
            case "fixed":
                return kind_of_shape(form.shape)
            case "ones":
                return "column"
            case "scalar" | "square" | "bars" | "norm" | "dot":
                return "scalar"
            case "inverse" | "power" | "entrywise":
                return self.of(form.parts[0])
            case "transpose":
                kind = self.of(form.parts[0])
                return _FLIPPED.get(kind, kind)
            case "sum":
                kinds = list(map(self.of, form.parts))
                return next((kind for kind in (*_SHAPED, "scalar") if kind in kinds), None)
            case "product":
                return self._of_product(form)
            case "variance" | "diagonal":
                kind = self.of(form.parts[0])
                return "matrix" if kind == "column" else kind if kind == "scalar" else None
            case "derivative":
                body, by = map(self.of, form.parts)
                return by if body == "scalar" else body if by == "scalar" else None
            case "block":
                kinds = list(map(self.of, form.parts))
                is_tall = len(kinds) > form.width or "column" in kinds or "matrix" in kinds
                is_wide = form.width > 1 or "row" in kinds or "matrix" in kinds
                is_known = None not in kinds or (is_tall and is_wide)
                return _KINDS[is_tall, is_wide] if is_known else None
            case "unknown" | "array":
                return None

    def _of_product(self, form: Constraint) -> Kind | None:
        runs: list[Kind] = []
        for before, part in pairwise((form, *form.parts)):
            kind = self.of(part)
            if kind is None:
                return None
            if kind == "column" and runs[-1:] == ["column"] and before.operation == "dot":
                runs.pop()
            elif kind != "scalar":
                first = runs.pop() if runs and (runs[-1] == "column") == (kind == "row") else kind
                joined = _KINDS[first != "row", kind != "column"]
                runs += [] if joined == "scalar" else [joined]
        return runs[0] if runs else "scalar"

    def _is_open(self, form: Constraint, is_capital: bool | None = None) -> bool:
        is_open = form.operation == "name" and form.key not in self.found
        return is_open and is_capital in (None, self.looks[form.key].is_capital)

    def _open_forms(self, skeleton: Skeleton) -> list[Constraint]:
        """Those that hold a name of no kind yet. The others stay settled, and are let go."""
        known = self.found.keys()
        self._pending[skeleton] = [f for f in self._pending[skeleton] if not f.keys <= known]
        return self._pending[skeleton]

    def _has_capital(self, form: Constraint) -> bool:
        return any(key not in self.found and self.looks[key].is_capital for key in form.keys)

    def _shaped(self, form: Constraint, kind: Kind = "column", is_firm: bool = False) -> None:
        """The form is no scalar. Where a capital can account for that, small letters are left."""
        parts = form.parts
        if self._is_open(form):
            is_capital = self.looks[form.key].is_capital
            self.found[form.key] = "matrix" if is_capital else "row" if kind == "row" else "column"
            self.firm.update([form.key] if is_firm else [])
        elif form.operation in ("sum", "entrywise"):
            if not (is_firm and self._has_capital(form)):
                for part in parts:
                    self._shaped(part, kind, is_firm)
        elif form.operation == "transpose":
            self._shaped(parts[0], _FLIPPED.get(kind, kind), is_firm)
        elif form.operation in ("inverse", "power") and self._has_capital(form):
            self._shaped(parts[0], "matrix", is_firm)
        elif form.operation == "product":
            unknown = [part for part in parts if self.of(part) != "scalar"]
            if all(self.of(part) is None and part.operation != "unknown" for part in unknown):
                for part in [part for part in unknown if self._has_capital(part)] or unknown[-1:]:
                    self._shaped(part, kind, is_firm)

    def _scalar(self, form: Constraint) -> None:
        parts = form.parts
        if self._is_open(form):
            self.found[form.key] = "scalar"
        elif form.operation == "derivative":
            if not {*map(self.of, parts)} & {*_SHAPED}:
                self._scalar(parts[0])
        elif form.operation in ("sum", "entrywise", "inverse", "power", "product", "variance"):
            inside = [self.of(part) for part in parts]
            has_dot = any(
                dot.operation == "dot" and self._may_be_vectors(left, right)
                for left, dot, right in zip(parts, parts[1:], parts[2:], strict=False)
            )
            is_unclear = form.operation == "product" and any(
                p.operation == "unknown" for p in parts
            )
            if not (set(inside) & set(_SHAPED) or has_dot or is_unclear):
                for part in parts:
                    self._scalar(part)

    def _may_be_vectors(self, *forms: Constraint) -> bool:
        return all(
            self._is_open(each, False) and self.looks[each.key].is_sequence for each in forms
        )

    def _shaped_by_notation(self, form: Constraint) -> None:
        if self._is_open(form) and self.looks[form.key].is_bold:
            self._shaped(form, is_firm=True)
        elif form.parts and form.parts[0].operation == "name":
            self._shaped_inside(form)

    def _shaped_inside(self, form: Constraint) -> None:
        if form.operation in ("transpose", "norm", "diagonal", "square"):
            inside = form.parts[0]
            for part in inside.parts if inside.operation == "sum" else [inside]:
                if self._has_capital(part) or not self._has_capital(inside):
                    is_settled = any(each.operation == "transpose" for each in forms_in(part))
                    if not is_settled and (form.operation != "square" or self._has_capital(part)):
                        self._shaped(part, is_firm=True)

    def _array(self, form: Constraint) -> None:
        """Under softmax, ⊙ and ⊗ stands no number, and a layer's weights come before a vector."""
        if form.operation == "array":
            self._shaped(form.parts[0])
        elif form.operation == "entrywise" and form.key in _ACTIVATIONS:
            inside = form.parts[0]
            for part in inside.parts if inside.operation == "sum" else (inside,):
                self._matrix_times_vector(part)

    def _scalar_by_place(self, form: Constraint) -> None:
        is_raised = form.operation in ("power", "inverse") and not self._has_capital(form)
        if form.operation == "scalar" or is_raised:
            self._scalar(form.parts[0])

    def _matrix_function(self, form: Constraint) -> None:
        """In exp(A + B) and √(AB) the letters are those of matrices, for which less is true."""
        if form.operation == "entrywise" and form.key in ("exp", "sqrt"):
            self._matrix_letters(form)

    def _determinant(self, form: Constraint) -> None:
        if form.operation == "bars":
            self._matrix_letters(form)

    def _matrix_letters(self, form: Constraint) -> None:
        keys = form.keys - self.found.keys()
        if len(keys & _MATRIX_LETTERS) > 1:
            self.found.update(dict.fromkeys(keys & _MATRIX_LETTERS, "matrix"))

    def _scalar_by_function(self, form: Constraint) -> None:
        if form.operation == "entrywise":
            self._scalar(form.parts[0])

    def _by_neighbours(self, form: Constraint) -> None:
        if form.operation == "sum":
            kind = self.of(form)
            for part in form.parts if kind else ():
                if kind == "scalar":
                    self._scalar(part)
                elif kind and (kind != "matrix" or self._has_capital(part)):
                    self._shaped(part, kind)
        elif form.operation == "product":
            parts = [part for part in form.parts if self.of(part) != "scalar"]
            for k, (left, right) in enumerate(pairwise(parts)):
                goes_on = any(
                    self.of(later) in ("column", "matrix") or self._has_capital(later)
                    for later in parts[k + 2 : k + 3]
                )
                if self.of(left) in ("row", "matrix") and self.of(right) is None and not goes_on:
                    self._shaped(right, is_firm=True)
            for left, dot, right in zip(form.parts, form.parts[1:], form.parts[2:], strict=False):
                if (
                    dot.operation == "dot"
                    and self.of(left) == "column"
                    and self._may_be_vectors(right)
                ):
                    self._shaped(right)

    def _entries_and_random_variables(self, form: Constraint) -> None:
        if self._is_open(form) and (
            self.looks[form.key].is_entry or self.looks[form.key].is_random
        ):
            self._scalar(form)

    def _losses(self, form: Constraint) -> None:
        if form.operation == "derivative" and form.parts[0].key in _LOSS_LETTERS:
            key = form.parts[0].key
            forms = (each for own in self._forms.values() for each in own)
            if not any(
                f.operation == "product" and any(p.key == key for p in f.parts) for f in forms
            ):
                self._scalar(form.parts[0])

    def _identity(self) -> None:
        """A bare I is the identity only beside something that may be a matrix."""
        for each in self._open():
            others = each.keys - {"I"}
            if "I" in each.keys and (
                not others
                or any(
                    self.found[key] != "scalar" if key in self.found else self.looks[key].is_capital
                    for key in others
                )
            ):
                self.found.setdefault("I", "matrix")
        self._spread()

    def _matrix_times_vector(self, form: Constraint) -> None:
        for left, right in pairwise(form.parts) if form.operation == "product" else ():
            is_small = self.of(right) is None and right.operation in ("name", "sum")
            if self.of(left) is None and self._has_capital(left) and is_small:
                self._shaped(left, "matrix")

    def _members_and_dots(self, form: Constraint) -> None:
        if self._is_open(form, is_capital=False) and self.looks[form.key].is_member:
            self._scalar(form)
        for left, dot, right in zip(form.parts, form.parts[1:], form.parts[2:], strict=False):
            if dot.operation == "dot" and self._may_be_vectors(left, right):
                self._shaped(left, is_firm=True)
                self._shaped(right, is_firm=True)

    def _whole_sequences(self) -> None:
        """The y of p(y | θ) is the column of the yᵢ, unless some step calculates with it."""
        operands = {
            part.key
            for each in self._open()
            for form in self._forms[each]
            if sum(part.operation != "unknown" for part in form.parts) > (form.operation == "sum")
            for part in form.parts
            if form.operation != "unknown"
        }
        for key in {key for each in self._open() for key in each.keys} - operands:
            if self.looks[key].is_sequence and not self.looks[key].is_capital:
                self.found.setdefault(key, "column")

    def _beside_a_matrix(self, form: Constraint) -> None:
        if form.operation == "sum" and self.of(form) == "matrix":
            # A word such as "rate" names a number, unless more than this speaks against it.
            if not any(self.looks[key].is_word for key in form.keys - self.found.keys()):
                self._shaped(form)

    def _beside_a_small_letter(self, form: Constraint) -> None:
        """In aX + b, the b shows that X is a scalar."""
        if form.operation == "sum" and self.of(form) is None:
            for part in form.parts:
                inside = forms_in(part)
                is_plain = all(each.operation != "unknown" for each in inside)
                if is_plain and not self._has_capital(part):
                    self._scalar(form)
