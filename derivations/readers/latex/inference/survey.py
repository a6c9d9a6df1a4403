"""What the uses of each undeclared name on a page show: its shape, and whether it is random."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from derivations.readers.latex.inference.extents import Extents, unindexed
from derivations.readers.latex.inference.kinds import Kind, Kinds, Looks, forms_in, kind_of_shape
from derivations.readers.latex.inference.skeletons import Skeleton, Use, skeleton
from derivations.readers.latex.names import BOLD, Base, Name, letter, marks_an_estimate
from derivations.readers.latex.prescan import Prescan, Scanned
from derivations.readers.latex.unify import guessed_size
from derivations.readers.latex.vocabulary import INCREMENT
from derivations.terms import ONE, SCALAR, Shape

_REACH = 100
"""Chains further apart than twice this never bear on each other, which keeps the work linear."""
_MOST_AKIN = 12
_SCALAR_FUNCTIONS = {*"BEFGHILMPQ", r"\Gamma", r"\Phi"}
_RANDOM_CAPITALS = {*"UVWXYZ"}
_NOISE = {r"\epsilon", r"\varepsilon", "e", "E", "u", "z"}
_DENSITIES = ("p", "P", "q", "Pr", "N", r"\Gamma")
_OF_THE_SAME_SHAPE = (r"\hat", r"\tilde", INCREMENT)


@dataclass(frozen=True)
class Said:
    """What a declaration or the prose says of a shape."""

    shape: Shape | None = None
    kind: Kind | None = None
    is_square: bool = False
    parts: tuple[tuple[str, Shape], ...] = ()
    """Of a defined name, the symbols in its formula with their shapes."""


_Ask = Callable[[Use], Said]


@dataclass(frozen=True)
class _Shapes:
    shapes: dict[str, Shape]
    misfits: set[Skeleton]


class Survey:
    """For the chains that a prescan holds now."""

    def __init__(self, prescan: Prescan, said: _Ask, defined: _Ask) -> None:
        """They tell what is declared of a name, and what an equation has defined it as."""
        self.prescan, self._said, self._defined = prescan, said, defined
        self.count = len(prescan.chains)
        self._skeletons = {
            each: skeleton(prescan, each.sides, each.signs) for each in prescan.chains
        }
        self._place = {each: number for number, each in enumerate(prescan.chains)}
        self.uses = {use.key: use for each in self._skeletons.values() for use in each.uses}
        self.letters: dict[str, set[tuple[str | None, ...]]] = {}
        """The index letters that each family stands with."""
        for use in (use for each in self._skeletons.values() for use in each.uses):
            if use.member.is_indexed:
                self.letters.setdefault(use.key, set()).add(tuple(map(letter, use.member.places)))
        self.families = set(self.letters)
        self._indexed = {self.uses[key].name.base for key in self.families}
        self._by_letter: dict[str, list[Use]] = {}
        for use in self.uses.values():
            if not use.is_called and set(use.name.base.marks) <= {BOLD}:
                self._by_letter.setdefault(use.name.base.text.lower(), []).append(use)
        self._solutions: dict[object, _Shapes] = {}
        self._latest: tuple[Scanned | None, object, _Shapes] | None = None
        self._facts: dict[int, tuple[object, dict[str, Said]]] = {}

    def shape(self, key: str, chain: Scanned | None, version: object) -> Shape | None:
        """At that chain. `version` changes when more may have been said of the names."""
        if key not in self.uses:
            return None
        if self._latest is None or self._latest[:2] != (chain, version):
            self._latest = chain, version, self._solution_at(chain, version)
        return self._latest[2].shapes.get(key)

    def _solution_at(self, chain: Scanned | None, version: object) -> _Shapes:
        block = self._place.get(chain, self.count - 1) // _REACH  # type: ignore[arg-type]
        near = self.prescan.chains[max(block - 1, 0) * _REACH : (block + 2) * _REACH]
        said = self._said_of(block, near, version)
        solution = self._solved(block, near, near, said)
        if solution.misfits and chain:
            section = [each for each in near if each.section == chain.section]
            solution = self._solved(block, section, near, said)
        if chain in self._skeletons and (factors := self.capital_factors.get(chain.section)):
            # That a capital is a scalar in one section does not make it commute in another.
            scalars = [k for k in factors if k not in said and solution.shapes.get(k) == SCALAR]
            section = [each for each in near if each.section == chain.section] if scalars else near
            if len(section) < len(near):
                alone = self._solved(block, section, section, said)
                if not alone.misfits and any(
                    alone.shapes.get(k, SCALAR) != SCALAR for k in scalars
                ):
                    solution = _Shapes(solution.shapes | alone.shapes, set())
        if chain is None or chain not in self._skeletons:
            return solution
        return self._for_its_own_use(chain, solution, block, near, said)

    def _for_its_own_use(
        self,
        chain: Scanned,
        solution: _Shapes,
        block: int,
        near: Sequence[Scanned],
        said: dict[str, Said],
    ) -> _Shapes:
        """A letter may have two meanings on a page: the chain's own use of it comes first."""
        keys, here = self._skeletons[chain].keys, self._place[chain]
        uses = self._skeletons[chain].uses
        defined = {use.key: own for use in uses if (own := self._defined(use)) != Said()}
        redefined = {
            key
            for key, own in defined.items()
            if key in solution.shapes and own.kind != kind_of_shape(solution.shapes[key])
        }
        if redefined or self._skeletons[chain] in solution.misfits:
            inside = [part for each in defined.values() for part in each.parts]
            defined |= {name: Said(shape) for name, shape in inside if name in keys}
            others = ((each, self._skeletons[each].keys) for each in near)
            akin = [x for x, own in others if keys & own and (x == chain or not redefined & own)]
            akin = sorted(akin, key=lambda each: abs(self._place[each] - here))[:_MOST_AKIN]
            akin.sort(key=self._place.__getitem__)
            solution = self._solved(block, [chain], akin, defined | said, is_own=True)
        return solution

    @cached_property
    def capital_factors(self) -> dict[int, set[str]]:
        """By section, the capitals that it multiplies by other capitals."""
        found: dict[int, set[str]] = {}
        for chain, own in self._skeletons.items():
            for form in forms_in(*own.forms):
                parts = (p.parts if p.operation == "sum" else (p,) for p in form.parts)
                keys = {part.key for each in parts for part in each if part.operation == "name"}
                keys = {k for k in keys if self._looks[k].is_capital and k not in self.families}
                if form.operation == "product" and len(keys) > 1:
                    found.setdefault(chain.section, set()).update(keys)
        return found

    @cached_property
    def fellows(self) -> dict[str, set[str]]:
        """For an index with no limits, those that stand in the same place of some family."""
        by_place: dict[tuple[str, int], set[str]] = {}
        for key, written in self.letters.items():
            for place, text in (pair for each in written for pair in enumerate(each)):
                if text and text not in self.prescan.sizes:
                    by_place.setdefault((key, place), set()).add(text)
        found: dict[str, set[str]] = {}
        for letters in by_place.values():
            joined = letters.union(*(found.get(text, ()) for text in letters))
            found |= dict.fromkeys(joined - self.prescan.ranges.keys(), joined)
        return found

    def has_relatives(self, key: str) -> bool:
        """Whether the page may mean the same numbers by another name, as by xᵢ and X."""
        if (use := self.uses.get(key)) is None:
            return False
        return any(
            (other.name.base != use.name.base and bool(other.name.scripts or use.name.scripts))
            or (other.key in self.families and key in self.families and other.key != key)
            or (not other.name.scripts and key in self.families and self._is_scalar(other))
            or (not use.name.scripts and other.key in self.families and self._is_scalar(use))
            for other in self._by_letter.get(use.name.base.text.lower(), ())
        )

    def _is_scalar(self, use: Use) -> bool:
        return any(each.shapes.get(use.key) == SCALAR for each in self._solutions.values())

    def _said_of(self, block: int, near: Sequence[Scanned], version: object) -> dict[str, Said]:
        old_version, old = self._facts.get(block, (None, {}))
        if old_version == version:
            return old
        keys = {key for each in near for key in self._skeletons[each].keys}
        said = {key: fact for key in keys if (fact := self._said(self.uses[key])) != Said()}
        # A small letter is hardly changed by the lapse of a word that called it a scalar.
        changed = [
            key
            for key in {*said, *old}
            if said.get(key) != old.get(key)
            and (key in said or self._looks[key].is_capital or not _agrees(old[key], SCALAR))
        ]
        self._solutions = {
            place: solution
            for place, solution in self._solutions.items()
            if all(_agrees(said.get(key), solution.shapes.get(key)) for key in changed)
        }
        self._facts[block] = version, said
        return said

    def _solved(
        self,
        block: int,
        first: Sequence[Scanned],
        near: Sequence[Scanned],
        said: dict[str, Said],
        is_own: bool = False,
    ) -> _Shapes:
        if (place := (block, is_own, len(near), *first)) not in self._solutions:
            chosen = set(first)
            groups = [
                [self._skeletons[each] for each in first],
                [self._skeletons[each] for each in near if each not in chosen],
            ]
            solution = self._solve(groups, said, {})
            # A capital that turns out to be a column makes scalars of some products.
            columns: dict[str, Kind] = {
                key: "column"
                for key, shape in solution.shapes.items()
                if key not in said and self._looks[key].is_capital and shape[0] != ONE == shape[1]
            }
            if columns and solution.misfits:
                solution = self._solve(groups, said, columns)
            self._solutions[place] = solution
        return self._solutions[place]

    def _solve(
        self, groups: list[list[Skeleton]], said: dict[str, Said], columns: dict[str, Kind]
    ) -> _Shapes:
        skeletons = [each for group in groups for each in group]
        keys = sorted({key for each in skeletons for key in each.keys})
        fixed = {key: fact.shape for key, fact in said.items() if fact.shape}
        known = {key: fact.kind for key, fact in said.items() if fact.kind} | columns
        known |= {key: kind_of_shape(shape) for key, shape in fixed.items()}
        for key in keys:
            if key in self.prescan.sizes or (
                self.uses[key].is_called and self.uses[key].name.base.text in _DENSITIES
            ):
                known.setdefault(key, "scalar")
        kinds = Kinds(self._looks, known)
        kinds.firm |= {key for key, kind in known.items() if kind != "scalar"}
        for group in groups:
            kinds.gather(group)
        kinds.complete()
        extents = Extents(kinds, fixed)
        squares = {key for key, fact in said.items() if fact.is_square}
        for key in sorted(squares):
            extents.unify(*extents.shape(key))
        extents.solve(skeletons, squares)
        for key in keys:
            self._tie(extents, key)
        for key in keys:
            self._tie_members(extents, key)
        shapes = {key: extents.shape(key) for key in keys}
        for key, shape in shapes.items():
            if any(map(extents.is_own, shape)):
                shapes[key] = (
                    guessed_size("rows", shown := unindexed(key)),
                    guessed_size("cols", shown),
                )
        return _Shapes(shapes, extents.misfits)

    def _tie(self, extents: Extents, key: str) -> None:
        """A vector is as long as the sums over its entries, and x₁ has the shape of xᵢ."""
        use, found = self.uses[key], extents.kinds.found
        kin, kind = self._looks[key].kin, found[key]
        is_estimate = r"\hat" in use.name.base.marks
        if (kin in self.families or is_estimate) and found.get(kin) == kind:
            for pair in zip(extents.shape(key), extents.shape(kin), strict=True):
                extents.unify(*pair)
        sizes = self.prescan.sequences.get(use.name.base, ())
        if use.member.is_indexed and use.member.is_plain and kind == "scalar":
            for whole in (str(use.name.base), str(use.name.base.bold())):
                wanted = ("column", "matrix")[len(sizes) > 1]
                if found.get(whole) == wanted and len(sizes) == len(use.member.places):
                    for pair in zip(extents.shape(whole), sizes, strict=False):
                        extents.unify(*pair)

    def _tie_members(self, extents: Extents, key: str) -> None:
        """The columns xᵢ are as long as the j of xᵢⱼ runs, and as many as X has rows."""
        use, found = self.uses[key], extents.kinds.found
        if found[key] != "column" or len(use.member.places) != 1 or key not in self.families:
            return
        own, length = self.letters[key], extents.shape(key)[0]
        for other in self._by_letter.get(use.name.base.text.lower(), ()):
            if found.get(other.key) == "scalar" and other.name.base.text == use.name.base.text:
                pairs = [x for x in self.letters.get(other.key, ()) if len(x) == 2 and x[:1] in own]
                if len(ends := {self.prescan.ranges.get(x[1] or "") for x in pairs}) == 1:
                    extents.unify(length, ends.pop() or length)
            elif found.get(other.key) == "matrix" and other.name.base.text == "X":
                rows, columns = extents.shape(other.key)
                counts = self.prescan.sequences.get(use.name.base, ())
                if columns == length != rows and len(counts) == 1 and not other.name.scripts:
                    extents.unify(rows, counts[0])

    @cached_property
    def _looks(self) -> dict[str, Looks]:
        return {key: self._looks_of(use) for key, use in self.uses.items()}

    def _looks_of(self, use: Use) -> Looks:
        base, places = use.name.base, use.member.places
        is_bold = BOLD in base.marks or r"\vec" in base.marks
        is_capital = base.is_capital and r"\mathcal" not in base.marks
        if use.is_called and base.text in _SCALAR_FUNCTIONS and not is_bold:
            is_capital = False
        is_entry = use.member.is_indexed and use.member.is_plain and len(places) > 1
        return Looks(
            is_capital=is_capital,
            is_bold=is_bold and not is_entry,
            is_word=base.is_word,
            is_sequence=not use.name.scripts and base in self._indexed,
            is_member=use.member.is_indexed,
            is_entry=is_entry,
            is_random=is_capital and use.key in self.random,
            kin=kin if (kin := self._kin(use)) in self.uses and kin != use.key else "",
        )

    def _kin(self, use: Use) -> str:
        name, base = use.name, use.name.base
        if use.is_called:
            return ""
        if use.member.label in self.families and not use.member.is_indexed:
            return use.member.label
        if base.marks[-1:] == (r"\bar",) and not name.scripts:
            return f"{Base(base.text, base.marks[:-1])}_{{#1}}"
        scripts = tuple(script for script in name.scripts if not marks_an_estimate(script[1]))
        marks = tuple(mark for mark in base.marks if mark not in _OF_THE_SAME_SHAPE)
        return str(Name(Base(base.text, marks), scripts))

    @cached_property
    def random(self) -> set[str]:
        """The keys that stand under a moment with no sign of being constant, and what they make."""
        skeletons = list(self._skeletons.values())
        under = {use.key for each in skeletons for use in each.uses if use.is_under_moment}
        if not under:
            return set()
        found = {use.key for each in skeletons for use in each.drawn} | (under - self._constant())
        for _ in range(len(self.uses)):
            count = len(found)
            bases = {self.uses[key].name.base.without(BOLD) for key in found & self.families}
            wholes = {self.uses[key].name for key in found}
            for key, use in self.uses.items():
                base = use.name.base
                root = Base(base.text, tuple(m for m in base.marks if m not in (BOLD, r"\bar")))
                is_entry = use.member.is_indexed and {Name(root), Name(root.bold())} & wholes
                is_whole = root in bases and (not use.name.scripts or use.member.label in found)
                found.update([key] if (is_entry or is_whole) and not use.is_called else [])
            for alone, others in (pair for each in skeletons for pair in each.equated):
                if not alone.is_called and any(use.key in found for use in others):
                    found.add(alone.key)
                elif not alone.is_called and alone.key in found:
                    # Something must make it random, or the equation would say that it is not.
                    noise = [use for use in others if use.name.base.text in _NOISE]
                    late = [use for use in others if use.name.base.text in _RANDOM_CAPITALS]
                    makers = noise or late or others
                    found.update(use.key for use in makers if use.key not in self.prescan.sizes)
            if len(found) == count:
                break
        return found

    def _constant(self) -> set[str]:
        """Sizes, the parameters of laws, and coefficients that a chain moves out of a moment."""
        found = set(self.prescan.sizes)
        for each in self._skeletons.values():
            found.update(use.key for use in each.parameters)
            outside = [use for use in each.uses if not use.is_under_moment]
            has_moment = len(outside) < len(each.uses)
            for use in outside if has_moment else ():
                # Random variables are mostly the last capitals, and estimates.
                looks_random = (
                    use.name.base.text in _RANDOM_CAPITALS or r"\hat" in use.name.base.marks
                )
                found.update([] if looks_random else [use.key])
        return found


def _agrees(fact: Said | None, shape: Shape | None) -> bool:
    if fact is None or shape is None:
        return shape is None
    is_square = shape[0] == shape[1] and shape != SCALAR
    return (
        fact.shape in (None, shape)
        and fact.kind in (None, kind_of_shape(shape))
        and (is_square or not fact.is_square)
    )
