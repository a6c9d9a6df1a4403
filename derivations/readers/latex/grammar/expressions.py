"""Sums and products: which factors and terms each operator governs. The grammar starts here."""

from __future__ import annotations

from typing import NamedTuple

from derivations.readers.latex import guesses, shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.dots import Progression
from derivations.readers.latex.function_table import BUILTINS
from derivations.readers.latex.grammar import (
    atoms,
    big_operators,
    binders,
    calculus,
    functions,
    integrals,
    moments,
    units,
)
from derivations.readers.latex.idioms import without_increments
from derivations.readers.latex.lexemes import MAX_NESTING
from derivations.readers.latex.names import Base, merge_words, name_of
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Node, Run, spell
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Hadamard,
    Mul,
    Neg,
    Sum,
    Term,
    constant_value,
    factorial,
    kronecker,
    opaque,
)

_EITHER_SIGN = {r"\pm": "+-", r"\mp": "-+"}
_INCREMENT = Base(v.INCREMENT)


class Factor(NamedTuple):
    term: Term
    node: Node
    """Where it starts."""
    sign: str = ""
    """The operator before it, which is empty where it is only written beside the last."""


def expression(state: ReadState, run: Run) -> Term:
    """The term that a run of syntax stands for."""
    if not run:
        raise Unread("an expression is missing")
    state.note_guessed_commands(run)
    cursor = Cursor(state, run)
    if len(cursor.run) == 1 and cursor.run[0].kind != "SIGN":
        return cursor.factor()[0].term
    return cursor.terms(len(cursor.run))


class Cursor:
    """A place in a run, from which the grammar reads on."""

    def __init__(self, state: ReadState, run: Run) -> None:
        self.state = state
        if run[1:]:
            run = integrals.with_integrals(calculus.with_fractions(run))
            run = binders.with_arguments(merge_words(run, self._is_word))
        if any(node.text in _EITHER_SIGN for node in run):
            run = tuple(map(self._with_one_sign, run))
        self.run = without_increments(run) if state.scope.of_base(_INCREMENT) else run
        self.at = 0

    def _with_one_sign(self, node: Node) -> Node:
        """All the upper signs of a step make one reading, and all the lower ones the other."""
        if node.text not in _EITHER_SIGN or node.scripts:
            return node
        self.state.doubt(advice := r"`\pm` stands for two values: write one relation for each")
        return Node("SIGN", _EITHER_SIGN[node.text][self.state.is_other_way(advice)])

    def _is_word(self, text: str) -> bool:
        scope = self.state.scope
        is_known = text in BUILTINS or text in v.FOREIGN_WORDS or text in scope.prescan.words
        looks_like_one = is_known or v.is_spelt_like_a_word(text)
        return scope.is_word(text) or (looks_like_one and not all(map(scope.is_word, text)))

    def read(self, run: Run) -> Term:
        return expression(self.state, run)

    def every_item(self, pattern: Progression) -> Term:
        return big_operators.every_item(self, pattern)

    def peek(self, ahead: int = 0) -> Node | None:
        at = self.at + ahead
        return self.run[at] if at < len(self.run) else None

    def take(self) -> Node:
        node = self.peek()
        if node is None:
            raise Unread(f"something is missing after `{spell(self.run[-1:])}`")
        self.at += 1
        return node

    def terms(self, end: int, first: Term | None = None) -> Term:
        """Add up the terms as far as the end."""
        found = [first] if first else []
        while self.at < end:
            found.append(self.signed())
        return shapes.add(self.state, found)

    def term_ends(self) -> list[int]:
        """Where each term from here on ends."""
        return [
            k
            for k in range(max(self.at, 1), len(self.run) + 1)
            if k == len(self.run)
            or (self.run[k].kind == "SIGN" and self.run[k - 1].kind not in ("SIGN", "TIMES"))
        ]

    def _minuses(self) -> int:
        count = 0
        while (node := self.peek()) and node.kind == "SIGN":
            count += self.take().text == "-"
        return count

    def signed(self) -> Term:
        minuses = self._minuses()
        term = self.product(self.factors())
        for _ in range(minuses):
            term = Neg(term)
        return term

    def factors(self) -> list[Factor]:
        """The rest of this term."""
        found = self.factor()
        while (node := self.peek()) and node.kind != "SIGN":
            sign = self.take().text if node.kind == "TIMES" else ""
            if not sign and node.kind == self.run[self.at - 1].kind == "NUMBER":
                if not (node.scripts or self.run[self.at - 1].scripts):
                    raise Unread(
                        r"two numbers stand side by side: join them, or put `\cdot` between"
                    )
            if not sign and node.kind == "NUMBER" and _ends_in_a_digit(self.run[self.at - 1], node):
                raise Unread("a script of two digits needs braces, as in `2^{10}`")
            if not sign and _is_mixed_number(self.run[self.at - 1], node):
                raise Unread(r"a number before a fraction may be added to it: write `+` or `\cdot`")
            first, *rest = self.factor(tight=sign == "/")
            found += [Factor(first.term, first.node, sign), *rest]
        return found

    def factor(self, tight: bool = False) -> list[Factor]:
        """The next factor. An operator looks further, and hands back what it does not govern."""
        minuses = self._minuses()
        node = self.take()
        if node.scripts[1:] and _has_a_double_script(node):
            raise Unread(f"`{spell((node,))}` has two scripts in one place")
        self.state.depth += 1
        if self.state.depth > MAX_NESTING:
            raise Unread(f"it is nested more than {MAX_NESTING} deep")
        if node.text in BIG_OPERATORS:
            term, rest = big_operators.big_operator(self, node, tight)
        elif node.text in v.BINDERS and not self.state.scope.is_word(node.text):
            term, rest = binders.binder(self, node)
        elif node.kind == "INTEGRAL":
            term, rest = integrals.read_integral(self, node), []
        elif moments.is_moment(self, node):
            term, rest = moments.moment(self, node)
        elif calculus.is_derivative(self.state, node):
            term, rest = calculus.derivative(self, node)
        elif node.kind in ("WORD", "OTHER") and functions.is_builtin(self, node):
            term, rest = functions.builtin(self, node)
        else:
            term, rest = atoms.atom(self, node), []
            if (mark := self.peek()) and mark.text == "!":
                term = self._factorial(term)
            elif mark:
                term = units.in_units(self, term, mark)
        self.state.depth -= 1
        return [Factor(Neg(term) if minuses % 2 else term, node), *rest]

    def _factorial(self, term: Term) -> Term:
        if term.shape != SCALAR:
            raise Unread("a factorial is read only of a number")
        mark, second = self.take(), self.peek()
        if mark.scripts or not second or second.text != "!":
            return atoms.scripted(self, factorial(term), mark.scripts, mark)
        self.state.leave_open("nothing is known of a double factorial")
        return atoms.scripted(self, opaque("(#1)!!", term), self.take().scripts, second)

    def product(self, factors: list[Factor]) -> Term:
        if len(factors) == 1:
            return factors[0].term
        stretches: list[tuple[str, list[Factor]]] = []
        for factor in factors:
            if factor.sign or not stretches:
                stretches.append((factor.sign, []))
            stretches[-1][1].append(factor)
        done = [factor.term for factor in stretches[0][1]]
        for sign, stretch in stretches[1:]:
            done = self._joined(done, sign, [factor.term for factor in stretch], stretch[0].node)
        return shapes.multiply(self.state, done)

    def _joined(self, left: list[Term], sign: str, right: list[Term], node: Node) -> list[Term]:
        state = self.state

        def whole(terms: list[Term]) -> Term:
            return shapes.multiply(state, terms)

        shown = spell((node,))
        if sign == "/":
            advice = rf"it is not clear what `/{shown}` divides by: use `\frac` or brackets"
            # Nobody writes 1/n Σx for 1/(nΣx).
            is_mean = len(right) == 2 and isinstance(right[1], Sum) and left[1:] == []
            is_clear = not right[1:] or (is_mean and constant_value(left[0]) is not None)
            count = len(right) if not is_clear and state.is_other_way(advice) else 1
            return [shapes.quotient(whole(left), whole(right[:count])), *right[count:]]
        if sign == r"\ldotp":
            state.doubt(r"a full stop is read as a product: write `\cdot`")
            sign = r"\cdot"
        if sign in (r"\otimes", r"\odot"):
            for side in (left, right):
                guesses.require_array(state, whole(side), sign)
        if sign == r"\otimes":
            return [kronecker(whole(left), whole(right))]
        if sign == r"\circ" and not _are_arrays(state, [whole(left), whole(right)]):
            raise Unread(r"`\circ` may compose two functions: write `f(g(x))`, or `\odot`")
        if sign in (r"\odot", r"\circ"):
            advice = rf"it is not clear what `\odot {shown}` joins: use brackets"
            shaped = [term for term in (*left, *right) if term.shape != SCALAR]
            if shaped[2:] and state.is_other_way(advice):
                pair = shapes.same_shape(state, [left[-1], right[0]])
                return [*left[:-1], Hadamard(*pair), *right[1:]]
            return [Hadamard(*shapes.same_shape(state, [whole(left), whole(right)]))]
        if _is_column(left) and _is_column(right):
            if sign == r"\times":
                pair = shapes.same_shape(state, [whole(left), whole(right)])
                state.doubt(r"`\times` joins two columns: write `x^\top y` or `x \odot y`")
                return [opaque(r"(#1) \times (#2)", *pair, size=pair[0].shape)]
            if sign != r"\cdot":
                state.doubt(rf"`{sign}` joins two columns: write `x^\top y` or `x \odot y`")
            return [shapes.dot(state, whole(left), whole(right))]
        if sign == "*" and all(any(t.shape != SCALAR for t in side) for side in (left, right)):
            advice = r"`*` may mean entry by entry: leave it out, or write `\odot`"
            state.doubt(advice)
            if whole(left).shape == whole(right).shape and state.is_other_way(advice):
                return [Hadamard(whole(left), whole(right))]
        return [*left, *right]


def _has_a_double_script(node: Node) -> bool:
    signs = [sign for sign, _ in node.scripts]
    is_operator = node.kind in ("OTHER", "INTEGRAL") or node.text in BUILTINS
    return (signs.count("_") > 1 and not name_of(node)) or (is_operator and signs.count("^") > 1)


def _ends_in_a_digit(before: Node, number: Node) -> bool:
    last = before.scripts[-1][1][-1:] if before.scripts else ()
    return any(each.kind == "NUMBER" and 0 < each.end == number.at for each in last)


def _is_mixed_number(whole: Node, fraction: Node) -> bool:
    parts = ((whole,), *fraction.arguments)
    return fraction.text == r"\frac" and all(spell(run).isdigit() for run in parts)


def _are_arrays(state: ReadState, pair: list[Term]) -> bool:
    """Columns, or matrices that are declared: an undeclared capital may be a map."""
    is_guessed = any(term in state.guesses and ONE not in term.shape for term in pair)
    return SCALAR not in (pair[0].shape, pair[1].shape) and not is_guessed


def _is_column(factors: list[Term]) -> bool:
    shaped = [term for term in factors if term.shape != SCALAR]
    return bool(shaped) and shaped[-1].shape[1] == ONE and Mul((*factors,)).shape != SCALAR
