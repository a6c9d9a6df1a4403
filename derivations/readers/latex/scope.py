"""What the names of a page mean at one place in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from derivations.readers.latex.indexing import Member, member
from derivations.readers.latex.inference.kinds import Kind, kind_of_shape
from derivations.readers.latex.inference.skeletons import Use, key_of
from derivations.readers.latex.inference.survey import Said, Survey
from derivations.readers.latex.names import BOLD, Base, Name, brackets_of, index_places, letter
from derivations.readers.latex.notes import ReaderGuess
from derivations.readers.latex.prescan import CHANCE, Prescan, Scanned, Topic
from derivations.readers.latex.syntax import Run
from derivations.terms import (
    SCALAR,
    Dimension,
    Index,
    Named,
    Shape,
    Statement,
    Symbol,
    Term,
    free_symbols,
    map_children,
    subterms,
)

Trait = Literal[
    "scalar", "vector", "matrix", "square", "random", "constant", "function", "density",
    "positive", "nonnegative", "probability", "whole", "entrywise",
]  # fmt: skip
_RIVALS: tuple[set[Trait], ...] = (
    {"scalar", "vector", "matrix"},
    {"scalar", "vector", "square"},
    {"random", "constant"},
)
_KINDS: dict[Trait, Kind] = {
    "scalar": "scalar",
    "vector": "column",
    "matrix": "matrix",
    "square": "matrix",
}
_ENTRY_SCRIPTS = ("_{#1}", "^{(#1)}", "_{#1,#2}")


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
    notes: tuple[ReaderGuess, ...] = ()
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
            if (
                sign != other
                or len(wanted) != len(given)
                or brackets_of(pattern) != brackets_of(script)
            ):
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


def _is_outdated(old: Meaning, new: Meaning, hypothesis: Statement) -> bool:
    """Prose may repeat a shape, which leaves what ties the symbol to others as it was."""
    own = {each for each in old.value.free if not isinstance(each, Index) or each == old.value}
    if isinstance(old.value, Index) and old.value == new.value:
        return False
    is_repeated = old.value.shape == new.value.shape and not new.by_directive
    others = {each for each in hypothesis.free - own if not isinstance(each, Index)}
    return bool(own & hypothesis.free) and not (is_repeated and others)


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
        self.equated_in_words: set[Name] = set()
        """What has stood alone on the left of a relation in the prose so far."""
        self.in_use: set[Meaning] = set()
        self._meanings: dict[Base, list[Meaning]] = {}
        self.focus: Scanned | None = None
        """The chain in hand, or the last one."""
        self.nesting = 0
        """How many chains are being read, one for the sake of another."""
        self.origins: dict[object, Name] = {}
        """How each symbol and family was written."""
        self.callees: dict[str, tuple[Name, int]] = {}
        """By its label, the name of each unknown function and how many arguments it shows."""
        self._members: dict[tuple[Name, int, int], Member] = {}
        self._traits: dict[str, set[Trait]] = {}
        self._shapes: dict[str, Shape] = {}
        self.says_what_is_random = False
        self._survey: Survey | None = None
        self._version = 0

    def describe(
        self, name: Name, *traits: Trait, by_directive: bool = False, shape: Shape | None = None
    ) -> None:
        """Note what words say of a name. A trait replaces those that it contradicts.

        `shape` is that of a function's values, or of a family's members.
        """
        own = self._traits.setdefault(self.key(name), set())
        for trait in traits:
            own.difference_update(*(rivals for rivals in _RIVALS if trait in rivals))
            own.add(trait)
        if shape or (by_directive and self.is_function(name)):
            self._shapes[self.key(name, self.is_function(name))] = shape or SCALAR
        self.says_what_is_random |= by_directive and "random" in traits
        self._version += 1
        for meaning in list(self.of_base(name.base)) if "random" in traits else ():
            self.with_randomness(meaning)

    def undescribe(self, name: Name, *traits: Trait) -> None:
        self._traits.get(self.key(name), set()).difference_update(traits)
        self._version += 1

    def forget(self, name: Name) -> None:
        """Drop the meanings and traits of a name, and the hypotheses on it."""
        self._traits.pop(self.key(name), None)
        for is_called in (False, True):
            self._shapes.pop(self.key(name, is_called), None)
        for old, _ in list(self.matching(name)):
            self._meanings[name.base].remove(old)
        self._drop_hypotheses(lambda each: self.key(name) in self._keys_in(each))
        self._version += 1

    def _keys_in(self, statement: Statement) -> set[str]:
        return {self.key(self.origins[each]) for each in statement.free if each in self.origins}

    def _drop_hypotheses(self, is_outdated: Callable[[Statement], bool]) -> None:
        self.hypotheses = [each for each in self.hypotheses if not is_outdated(each)]

    def key(self, name: Name, is_called: bool = False) -> str:
        """The same for xᵢ and xⱼ."""
        return key_of(name, self.member(name), is_called)

    def member(self, name: Name) -> Member:
        """With each letter that may be an index taken for one."""
        # The page's sizes and bound letters are all that it depends on, and they only grow.
        key = name, len(self.prescan.sizes), len(self.prescan.bound)
        if (found := self._members.get(key)) is None:
            found = self._members[key] = member(self.prescan, name, self.prescan.may_be_an_index)
        return found

    def says(self, name: Name, trait: Trait) -> bool:
        return bool(self._traits) and trait in self._traits.get(self.key(name), ())

    def says_of_entries(self, name: Name, trait: Trait) -> bool:
        """Of the name, of the whole that it is an entry of, or of the entries of it."""
        if not self._traits:
            return False
        own = self.member(name)
        bases = [name.base.without(BOLD), name.base.bold()]
        keys = [self.key(name), own.label]
        if own.is_plain and (own.is_indexed or trait == "random"):
            keys += map(str, bases)
        elif not name.scripts:
            keys += [f"{base}{script}" for base in bases for script in _ENTRY_SCRIPTS]
        return any(trait in self._traits.get(key, ()) for key in keys)

    def is_random(self, name: Name) -> bool:
        if self.says_of_entries(name, "random"):
            return True
        if self.says_what_is_random or not self.prescan.has_moments or self.says(name, "constant"):
            return False
        if CHANCE in self.prescan.said_to_vary.get(name.base, ()):
            return True
        keys = [self.key(name), *(f"{name}{script}" for script in _ENTRY_SCRIPTS)]
        return not self.survey.random.isdisjoint(keys)

    def with_randomness(self, meaning: Meaning) -> Meaning:
        """A declared symbol that turns out to be random is so in all that was said of it."""
        symbols = [each for each in meaning.value.free if isinstance(each, Symbol)]
        if not (
            meaning.declared and symbols and not symbols[0].random and self.is_random(meaning.name)
        ):
            return meaning
        old, new = symbols[0], Symbol(symbols[0].name, symbols[0].size, random=True)
        self.origins[new] = self.origins.get(old, meaning.name)

        def visit(term: Term) -> Term:
            return new if term == old else map_children(term, visit) if old in term.free else term

        self.hypotheses = [each.map(visit) for each in self.hypotheses]
        result = meaning
        for meanings in self._meanings.values():
            for k, other in enumerate(meanings):
                if old in other.value.free:
                    own = other.parameters
                    own = own and tuple(new if each == old else each for each in own)
                    meanings[k] = replace(other, value=visit(other.value), parameters=own)
                    result = meanings[k] if other is meaning else result
                    self.in_use.update([meanings[k]] if other in self.in_use else [])
        return result

    def speaks_of(self, topic: Topic) -> bool:
        """Whether the words of the section in hand do."""
        return self.focus is not None and topic in self.prescan.topics.get(self.focus.section, ())

    def is_function(self, name: Name) -> bool:
        """Whether the page says so. A density is one."""
        return self.says(name, "function") or self.says(name, "density")

    @property
    def survey(self) -> Survey:
        if self._survey is None or self._survey.count != len(self.prescan.chains):
            self._survey = Survey(self.prescan, self._said, self._defined)
        return self._survey

    def shape(self, name: Name, is_called: bool = False) -> Shape | None:
        """What the page's uses of a name suggest, if it has any."""
        key = self.key(name, is_called)
        return self._shapes.get(key) or self.survey.shape(key, self.focus, self._version)

    def is_shape_said(self, name: Name) -> bool:
        key = self.key(name)
        return key in self._shapes or not _KINDS.keys().isdisjoint(self._traits.get(key, ()))

    def is_size_said(self, name: Name) -> bool:
        return self.key(name) in self._shapes

    def _defined(self, use: Use) -> Said:
        meaning = self._of_an_array(use.name) if use.is_called else self.plain(use.name)
        if meaning is None:
            return Said()
        parts = tuple((each.name, each.shape) for each in free_symbols(meaning.value))
        return Said(kind=kind_of_shape(meaning.value.shape), parts=parts)

    def _of_an_array(self, name: Name) -> Meaning | None:
        """A function of a number may act on each entry, so its formula does not show its shape."""
        for meaning, _ in self.matching(name):
            if any(isinstance(x, Term) and x.shape != SCALAR for x in meaning.parameters or ()):
                return meaning
        return None

    def _said(self, use: Use) -> Said:
        if shape := self._shapes.get(use.key):
            return Said(shape)
        for meaning, slots in self.matching(use.name):
            is_stated = meaning.declared or meaning.by_directive
            if is_stated and use.is_called == (meaning.parameters is not None):
                if not slots or self.key(meaning.name) == use.member.label:
                    return Said(meaning.value.shape)
        own = set() if use.is_called else self._traits.get(use.key, set())
        kind = next((kind for trait, kind in _KINDS.items() if trait in own), None)
        return Said(kind=kind, is_square="square" in own)

    def add(self, meaning: Meaning) -> None:
        """It replaces what it could not be told from. Hypotheses on a replaced symbol lapse."""
        kept = [meaning]
        self._version += meaning.declared or meaning.by_directive
        for symbol in meaning.value.free if meaning.declared else ():
            if not isinstance(symbol, Index):
                self.origins[symbol] = meaning.name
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
            elif old.declared and meaning.declared:
                self._drop_hypotheses(partial(_is_outdated, old, meaning))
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
                        other, notes=(*other.notes, ReaderGuess(doubt, bars="refutation"))
                    )

    def matching(self, name: Name) -> Iterator[tuple[Meaning, list[Run]]]:
        for meaning in self._meanings.get(name.base, []):
            if (slots := meaning.slots(name)) is not None:
                yield meaning, slots

    @property
    def bases(self) -> list[Base]:
        return [*self._meanings]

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
        self._version += 1
        for base, meanings in self._meanings.items():
            self._meanings[base] = [meaning for meaning in meanings if meaning.declared]
