"""What a page has declared, defined and assumed so far, in words and as directives."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.algebra.members import is_member, rows_of
from derivations.algebra.wholes import entry_name
from derivations.documents.model import Maths, Prose
from derivations.printing import Notation, names
from derivations.printing.as_latex import LatexPrinter
from derivations.printing.notation import shown_terms, written_names
from derivations.record.steps import Step
from derivations.terms import (
    LAWS,
    ONE,
    SCALAR,
    Call,
    Dimension,
    Entry,
    Expectation,
    Index,
    Named,
    Predicate,
    Property,
    Statement,
    Symbol,
    Term,
    free_indices,
    subterms,
)

MOMENTS_EXIST = "the moments involved exist"
# The words a and A are names only where no noun can follow, and I never is.
_LONE_LETTER = re.compile(
    r"(?<!\S)([b-zB-HJ-Z](?=[.,;:]?(?:\s|$)|-th\b)|[aA](?=[.,;:](?:\s|$)|$| and | at ))"
)
_CALL = re.compile(r"([^#]+)\(#1(?:, ?#\d+)*\)")
_INDEPENDENCE = {"independent": "independent", "independent members": "independent", "iid": "iid"}


def listed(items: Sequence[Prose]) -> Prose:
    """a, b and c"""
    words = items[0] if items else ()
    for number, item in enumerate(items[1:], 2):
        words = (*words, " and " if number == len(items) else ", ", *item)
    return words


def is_finite_moment(statement: Statement) -> bool:
    """Each mean that is written has this condition, so one phrase stands for all."""
    is_convergence = isinstance(statement, Predicate) and statement.name == "converges"
    return is_convergence and isinstance(statement.terms[0], Expectation)


class Declarations:
    def __init__(self, mathematics: Sequence[Term | Statement], notation: Notation) -> None:
        notation.check(mathematics)
        self.notation = notation
        self._names = {
            notation.name(term.label if isinstance(term, Named) else term.name)
            for term in shown_terms(mathematics)
            if isinstance(term, Symbol | Named | Dimension)
        }
        self._letters = {
            name: shape for name, shape in written_names(mathematics) if len(name) == 1
        }
        self._wholes = {
            name.label: whole for whole in shown_terms(mathematics) if (name := entry_name(whole))
        }
        self._bare = set(shown_terms(mathematics))
        self._members: dict[object, Term] = {}
        self._sets: dict[str, str] = {}
        self._random: set[str] = set()
        self._sizes: set[str] = set()
        self._definitions: list[str] = []
        self._hypotheses: list[Statement] = []
        self._pending: list[str] = []

    def printer(self, item: Term | Statement) -> LatexPrinter:
        return LatexPrinter([item], self.notation, self._names)

    def latex(self, item: Term | Statement) -> str:
        return self.printer(item).item(item)

    def words(self, text: str) -> Prose:
        """Plain text, in which a lone letter that names something here is set as that name."""
        words: list[str | Maths] = []
        parts = _LONE_LETTER.split(self.notation.text(re.sub(r"\s+", " ", text)))
        for place, part in enumerate(parts):
            if place % 2 and part in self._letters:
                words.append(Maths(names.to_latex(self.notation.name(part, self._letters[part]))))
            elif words and isinstance(words[-1], str):
                words[-1] += part
            elif part:
                words.append(part)
        return tuple(words)

    def introduce(self, *statements: Statement | None) -> Prose:
        """Declare what is new in these, and return the sentence that says so."""
        terms = [term for each in statements if each is not None for term in each.terms]
        parts = list(shown_terms(terms))
        hidden = [part for part in subterms(*terms) if any(part in term.free for term in terms)]
        found: list[Term] = [part for part in (*parts, *hidden) if isinstance(part, Symbol)]
        wanted: dict[str, str] = {}
        members = [part for part in (*parts, *subterms(*terms)) if _family_of(part)]
        families = {_family_of(member): member for member in reversed(members)}
        for family, member in reversed(families.items()):
            if family in self._bare:
                continue
            found = [each for each in found if each != family]
            found += [self._members.setdefault(family, member)]
        unknowns: list[Term] = [*found, *free_indices(*terms)]
        for unknown in dict.fromkeys(unknowns):
            wanted.setdefault(self.latex(unknown), self._set(unknown))
        spaces: dict[str, list[str]] = {}
        for name, space in wanted.items():
            if self._sets.get(name) != space:
                self._sets[name] = space
                spaces.setdefault(space, []).append(name)
        declared = [rf"{', '.join(group)} \in {space}" for space, group in spaces.items()]
        for name, signature in self._signatures(terms).items():
            if self._sets.get(name) != signature:
                self._sets[name] = signature
                declared.append(f"{name} : {signature}")
        self._pending += (f"let {each}" for each in declared)
        drawn = dict.fromkeys(self.latex(symbol) for symbol in found if symbol.random)
        random = [name for name in drawn if name not in self._random]
        self._random.update(random)
        self._pending += [f"random {', '.join(random)}"] if random else []
        sizes = [name for name in _sizes_in(parts) if name not in self._sizes]
        self._sizes.update(sizes)
        clauses: list[Prose] = []
        if sizes:
            kind = " be positive integers" if len(sizes) > 1 else " be a positive integer"
            clauses.append((*listed([(Maths(self.latex(Dimension(n))),) for n in sizes]), kind))
        if declared:
            clauses.append(listed([(Maths(each),) for each in declared]))
        words: Prose = ("Let ", *clauses[0], ".") if clauses else ()
        if len(clauses) == 2:
            words = ("Let ", *clauses[0], ", and let ", *clauses[1], ".")
        if random:
            verb = " are random." if len(random) > 1 else " is random."
            words += (" Here " if words else "Here ", *listed([(Maths(n),) for n in random]), verb)
        return words

    def _signatures(self, terms: Sequence[Term]) -> dict[str, str]:
        """Of each unknown function, by its name."""
        found = {}
        for call in subterms(*terms):
            if isinstance(call, Call) and (label := _CALL.fullmatch(call.function.name)):
                takes = r" \times ".join(self._space(each) for each in call.arguments)
                name = names.to_latex(self.notation.name(label[1]))
                found[name] = rf"{takes} \to {self._space(call)}"
        return found

    def _set(self, unknown: Term) -> str:
        printer = self.printer(unknown)
        if isinstance(unknown, Index):
            first, last = (printer.size(end).text for end in (unknown.first, unknown.last))
            return rf"\{{{first}, \dots, {last}\}}"
        return self._space(unknown)

    def _space(self, term: Term) -> str:
        if term.shape == SCALAR:
            return r"\mathbb{R}"
        sizes = term.shape[:1] if term.shape[1] == ONE else term.shape
        return r"\mathbb{R}^" + names.braced(self.printer(term).sizes(sizes))

    def define(self, step: Step) -> None:
        if step.kind == "definition" and step.statement is not None:
            lines = [f"define {self.latex(step.statement)}"]
            # To define each entry of a declared matrix is to define all of it.
            if whole := self._wholes.get(getattr(step.left, "label", "")):
                lines.insert(0, rf"let {self.latex(whole)} \in {self._set(whole)}")
            self._definitions += lines
            self._pending += lines

    def directives(self, step: Step, hypotheses: Sequence[Statement]) -> tuple[str, ...]:
        """What makes a checker judge the step under these hypotheses, and no others."""
        lines, self._pending = self._pending, []
        if step.statement is None:
            self._pending = lines
            return ()
        if step.kind in ("claim", "assumption") and not set(self._hypotheses) <= set(hypotheses):
            lines = [line for line in lines if line not in self._definitions]
            lines += ["reset", *self._definitions]
            self._hypotheses = []
        if step.kind == "claim":
            hypotheses = [each for each in hypotheses if _can_be_assumed(each)]
            missing = [each for each in hypotheses if each not in self._hypotheses]
            lines += map(self.assumption, missing)
            self._hypotheses += missing
        elif step.kind != "definition":
            lines.append("given")
            # A display in words is shown, but only a directive is sure to be read.
            if not isinstance(step.statement, Predicate):
                self._hypotheses.append(step.statement)
        return tuple(lines)

    def assumption(self, statement: Statement) -> str:
        if isinstance(statement, Property):
            return f"assume {self.latex(statement.matrix)} is {statement.quality}"
        if isinstance(statement, Predicate) and statement.name in _INDEPENDENCE:
            subjects = statement.terms
            if statement.name != "independent" and type(sample := subjects[0]) is Symbol:
                subjects = (Entry(sample, Index("i", sample.shape[0]), None),)
            listing = ", ".join(map(self.latex, subjects))
            return f"assume {listing} are {_INDEPENDENCE[statement.name]}"
        return f"assume {self.latex(statement)}"


def _can_be_assumed(statement: Statement) -> bool:
    """That a total converges, or a function is smooth, a checker lists by itself."""
    return not isinstance(statement, Predicate) or statement.name in (*LAWS, *_INDEPENDENCE)


def _family_of(term: Term) -> object:
    """What it is the general member of, if a page declares that by a member, as in xᵢ ∈ ℝᵖ."""
    return term.function if isinstance(term, Call) and is_member(term) else rows_of(term)


def _sizes_in(terms: Sequence[Term]) -> list[str]:
    found: list[str] = []
    for term in terms:
        sizes = (term.first, term.last) if isinstance(term, Index) else term.shape
        found += (name for size in sizes for name in size.names)
        found += [term.name] if isinstance(term, Dimension) else []
    return list(dict.fromkeys(found))
