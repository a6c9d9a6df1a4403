"""What the names of a page mean at one place in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derivations.readers.latex.names import Base, Name, index_places, letter
from derivations.readers.latex.notes import Guess
from derivations.readers.latex.prescan import Prescan
from derivations.readers.latex.syntax import Run
from derivations.terms import Dimension, Index, Named, Statement, Term, subterms

Trait = Literal[
    "scalar", "vector", "matrix", "square", "random", "constant", "function", "density",
    "positive", "nonnegative", "probability", "whole", "entrywise",
]  # fmt: skip
_RIVALS: tuple[set[Trait], ...] = (
    {"scalar", "vector", "matrix"},
    {"scalar", "vector", "square"},
    {"random", "constant"},
)


@dataclass(frozen=True, eq=False)
class Meaning:
    """A declared symbol, or a definition."""

    name: Name
    value: Term
    declared: bool = False
    by_directive: bool = True
    indices: tuple[Index, ...] = ()
    """Those that stand in the name's scripts, and take other values where it is used."""
    parameters: tuple[Term | Run, ...] | None = None
    """Of a function. One that is no term must be written the same at each call."""
    outline: tuple[str, ...] = ()
    """What a call must share with the definition: where the bar stands, and a density's letters."""
    notes: tuple[Guess, ...] = ()
    guesses: frozenset[Term] = frozenset()

    def slots(self, name: Name) -> list[Run] | None:
        """What a use of the name puts for the indices, if its scripts fit."""
        if not self.indices or len(name.scripts) != len(self.name.scripts):
            return [] if name == self.name else None
        own = {index.name for index in self.indices}
        found: dict[str | None, Run] = {}
        for (sign, pattern), (other, script) in zip(self.name.scripts, name.scripts, strict=True):
            wanted, given = index_places(sign, pattern), index_places(other, script)
            if not own & {letter(place) for place in wanted}:
                wanted, given = [pattern], [script]
            if sign != other or len(wanted) != len(given):
                return None
            for place, value in zip(wanted, given, strict=True):
                if letter(place) not in own:
                    if place != value:
                        return None
                elif found.setdefault(letter(place), value) != value:
                    return None
        return [found[index.name] for index in self.indices]

    def signature(self) -> object:
        """Two meanings with the same one cannot both stand."""
        shapes = self.parameters and [getattr(each, "shape", None) for each in self.parameters]
        return shapes, self.outline, [(index.first, index.last) for index in self.indices]


class Surroundings:
    """What the reader asks about the text round a formula. These answers are for no text at all."""

    def define_ahead(self, name: Name) -> bool:
        """Put a definition that is still to come into the scope, and tell if there was one."""
        return False

    def unread_meaning(self, name: Name) -> str | None:
        """What gives the name a meaning that was not read, as a clause for a message."""
        return None

    def solves_for(self, name: Name) -> bool:
        """Whether the name is the unknown of an equation, and so needs no declaration."""
        return False


class NameScope:
    def __init__(self) -> None:
        self.prescan = Prescan()
        self.hypotheses: list[Statement] = []
        self.surroundings = Surroundings()
        self.local_indices: dict[str, Index] = {}
        self.local_pairs: Sequence[tuple[str, str, str]] = ()
        """What the remarks beside the formula in hand say of its indices."""
        self.suspects: set[str] = set()
        self.in_use: set[Meaning] = set()
        self._meanings: dict[Base, list[Meaning]] = {}
        self._traits: dict[Name, set[Trait]] = {}

    def describe(self, name: Name, *traits: Trait, by_directive: bool = False) -> None:
        """Note what words say of a name. A trait replaces those that it contradicts."""
        own = self._traits.setdefault(name, set())
        for trait in traits:
            own.difference_update(*(rivals for rivals in _RIVALS if trait in rivals))
            own.add(trait)

    def forget(self, name: Name) -> None:
        """Drop the meanings and traits of a name, and the hypotheses on it."""
        self._traits.pop(name, None)
        for old, _ in list(self.matching(name)):
            self._meanings[name.base].remove(old)
            if old.declared:
                self.hypotheses = [h for h in self.hypotheses if not old.value.free & h.free]

    def says(self, name: Name, trait: Trait) -> bool:
        return trait in self._traits.get(name, ())

    def is_random(self, name: Name) -> bool:
        return self.says(name, "random")

    def is_function(self, name: Name) -> bool:
        """Whether the page says so. A density is one."""
        return self.says(name, "function") or self.says(name, "density")

    def add(self, meaning: Meaning) -> None:
        """It replaces what it could not be told from. Hypotheses on a replaced symbol lapse."""
        kept = [meaning]
        for old in self._meanings.get(meaning.name.base, []):
            alike = meaning.slots(old.name) is not None and old.slots(meaning.name) is not None
            # A size p and a density p(y | θ) stand side by side.
            is_size = isinstance(old.value, Dimension) or isinstance(meaning.value, Dimension)
            is_list = len(old.parameters or meaning.parameters or ()) > 1
            one_is_plain = None in (old.parameters, meaning.parameters) and not (is_size or is_list)
            same_indices = len(old.indices) == len(meaning.indices)
            clashes = old.signature() == meaning.signature() or (one_is_plain and not old.indices)
            if not (alike and same_indices and clashes):
                kept.append(old)
            elif old.declared and meaning.declared and old.value != meaning.value:
                self.hypotheses = [h for h in self.hypotheses if old.value not in h.free]
            elif not old.declared and old.value != meaning.value:
                self._doubt_what_rests_on(old)
        self._meanings[meaning.name.base] = sorted(kept, key=lambda each: len(each.indices))

    def _doubt_what_rests_on(self, old: Meaning) -> None:
        label = getattr(old.value, "label", None)
        for meanings in self._meanings.values():
            for k, other in enumerate(meanings):
                parts = list(subterms(other.value))[1:]
                if any(isinstance(part, Named) and part.label == label for part in parts):
                    doubt = f"`{other.name}` rests on an earlier `{old.name}`: define it again"
                    meanings[k] = replace(
                        other, notes=(*other.notes, Guess(doubt, bars="refutation"))
                    )

    def matching(self, name: Name) -> Iterator[tuple[Meaning, list[Run]]]:
        for meaning in self._meanings.get(name.base, []):
            if (slots := meaning.slots(name)) is not None:
                yield meaning, slots

    def of_base(self, base: Base) -> list[Meaning]:
        return self._meanings.get(base, [])

    def plain(self, name: Name) -> Meaning | None:
        """The meaning of just this name, with no index to fill in."""
        found = [meaning for meaning, slots in self.matching(name) if not slots]
        return min(found, key=lambda meaning: meaning.parameters is not None, default=None)

    def is_unused(self, meaning: Meaning) -> bool:
        return meaning not in self.in_use and not any(
            meaning.value in h.free for h in self.hypotheses
        )

    def is_word(self, text: str) -> bool:
        return Base(text) in self._meanings

    def reset(self) -> None:
        """Forget the definitions and hypotheses."""
        self.hypotheses = []
        self.suspects.clear()
        for base, meanings in self._meanings.items():
            self._meanings[base] = [meaning for meaning in meanings if meaning.declared]
