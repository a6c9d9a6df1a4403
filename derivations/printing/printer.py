"""Where brackets go and which letters indices take: what LaTeX and Unicode have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from derivations.printing import clarity, names
from derivations.printing.names import Name
from derivations.printing.notation import Notation, shown_terms, written_names
from derivations.printing.pieces import Level, Piece, Typesetter, joined
from derivations.terms import LAWS, PREDICATES, Predicate, Symbol, free_variables, tree
from derivations.terms.building import size_term
from derivations.terms.sizes import ONE, SCALAR, Size
from derivations.terms.statements import Property, Relation, Statement
from derivations.terms.table import Table
from derivations.terms.tree import Index, Term

_FENCES = {*"()[],;|=", r"\{", r"\}", r"\mid", r"\Vert", r"\le", r"\ge", r"\lt", r"\gt", r"\ne"}
_DELTA = names.parse(r"\delta")


class Printer(Typesetter):
    """Prints the given items, and any of their parts, with one choice of letters.

    `elsewhere` holds the names that mean something on the rest of the page.
    """

    def __init__(
        self,
        items: Sequence[Term | Statement],
        notation: Notation | None,
        elsewhere: Iterable[Name] = (),
    ) -> None:
        self.notation = notation or Notation()
        self.notation.check(items)
        self.taken = {*(self.notation.name(name) for name, _ in written_names(items)), *elsewhere}
        self._items = items
        self._lone_names: dict[Name, Piece] = {}
        self._bound: dict[Index, Name] = {}
        self._enclosing: list[Name] = []
        self.in_script = False

    def item(self, item: Term | Statement) -> str:
        if isinstance(item, Term):
            return self.piece(item).text
        if isinstance(item, Predicate):
            text = self._predicate(item)
        elif isinstance(item, Property):
            text = self.quality(self.piece(item.matrix), item.quality)
        else:
            text = " ".join(self.relation(item))
        ranges = [self._range(x) for x in free_variables(*item.terms) if x in shown_terms([item])]
        return text + self.words("for each") + ", ".join(ranges) if ranges else text

    def _predicate(self, item: Predicate) -> str:
        texts = [self.piece(term).text for term in item.terms]
        if item.name in LAWS:
            slots = ", ".join(f"#{number + 2}" for number in range(len(texts) - 1))
            return self._filled_in(rf"#1\ \sim\ {LAWS[item.name].label}({slots})", *texts)
        if item.name == "exchange":
            return texts[0] + self.words(PREDICATES[item.name]) + texts[1]
        is_symbol = item.name in ("iid", "independent members") and type(item.terms[0]) is Symbol
        start = self.words("the rows of").lstrip() if is_symbol else ""
        ending = self.words(PREDICATES[item.name]).rstrip().replace(" }", "}")
        return start + ", ".join(texts) + ending

    def _filled_in(self, label: str, *texts: str) -> str:
        return self.name(names.parse(label), texts)

    def _limits(self, domain: tree.Domain) -> list[str]:
        infinity = self._filled_in(r"\infty")
        return [
            self.script(domain.lower).text if domain.lower else self.minus + infinity,
            self.script(domain.upper).text if domain.upper else infinity,
        ]

    def _set(self, domain: tree.Domain) -> str:
        return self._name(self.notation.name(domain.label), domain.parts).text

    def _range(self, variable: tree.Variable) -> str:
        name, domain = self.piece(variable).text, variable.domain
        if not domain.has_limits:
            is_unnamed = domain.kind == "law" or domain.label == variable.name
            return name if is_unnamed else self._filled_in(r"#1\ \in\ #2", name, self._set(domain))
        label = r"#1\ \in\ (#2, #3)" if domain.kind == "interval" else r"#1=#2, \dots, #3"
        return self._filled_in(label, name, *self._limits(domain))

    def _integral(self, term: tree.Integral, _: bool) -> Piece:
        domain, name, body = term.domain, self.piece(term.variable).text, self.piece(term.body)
        if domain.kind == "law":
            text = self._filled_in(r"\mathbb{E}_{#1}[#2]", self._set(domain), body.text)
            return Piece(text, Level.LOWERED, body.tall)
        body = self.at_least(Level.PRODUCT, body)
        places = self._limits(domain) if domain.has_limits else [self._set(domain)]
        if domain.kind == "integers":
            sign = self._filled_in(r"\sum_{#1=#2}^{#3}", name, *places)
        elif domain.kind == "set":
            sign = self._filled_in(r"\sum_{#1 \in #2}", name, *places)
        else:
            scripts = "" if domain.label == term.variable.name else "_{#1}"
            sign = self._filled_in(
                r"\int_{#1}^{#2}" if domain.has_limits else rf"\int{scripts}", *places
            )
            end = self._filled_in(r"#1\,d#2", body.text, name)
            return Piece(f"{sign} {end}", Level.OPERATOR, tall=True, open=True)
        return Piece(f"{sign} {body.text}", Level.OPERATOR, tall=True, open=True)

    def _expectation(self, term: tree.Expectation, _: bool) -> Piece:
        body = self.piece(term.body)
        given = ", ".join(self.piece(each).text for each in term.given)
        label = r"\mathbb{E}[#1 | #2]" if given else r"\mathbb{E}[#1]"
        text = self._filled_in(label, body.text, given)
        return Piece(self.grown(text) if body.tall else text, Level.LOWERED, body.tall)

    def _unknown(self, term: tree.Call | tree.Operator, _: bool) -> Piece:
        parts = (term.variable, *term.arguments) if type(term) is tree.Operator else term.arguments
        return self._name(self.notation.name(term.function.name, term.shape), parts)

    def relation(self, relation: Relation) -> tuple[str, str, str]:
        """The left side, the sign and the right side."""
        shape_known = any(map(clarity.shows_shape, relation.terms))
        left, right = (self.piece(side, shape_known).text for side in relation.terms)
        return left, self.sign(relation.sign), right

    def piece(self, term: Term, shape_known: bool = False) -> Piece:
        """Where the shape is known from a neighbour, I and 0 need no size."""
        return _NODES[type(term)](self, term, shape_known)

    def _letter(self, term: tree.Symbol | tree.Dimension | tree.Variable | Index, _: bool) -> Piece:
        if isinstance(term, Index) and term in self._bound:
            return self._name(self._bound[term])
        return self._name(self.notation.name(term.name, term.shape))

    def _filled(self, term: tree.Filled, shape_known: bool) -> Piece:
        if term.shape == SCALAR:
            return Piece(str(term.entry))
        sizes = term.shape[:1] if term.shape[1] == ONE else term.shape
        return self._sized(self.filled(term.entry), [] if shape_known and not term.entry else sizes)

    def _negation(self, term: tree.Neg, shape_known: bool) -> Piece:
        inner = self.at_least(Level.PRODUCT, self.piece(term.argument, shape_known))
        return Piece(self.minus + inner.text, Level.NEGATION, inner.tall, inner.open)

    def _hadamard(self, term: tree.Hadamard, _: bool) -> Piece:
        pair = [
            self.piece(side)
            if isinstance(side, tree.Hadamard)
            else self.closed(Level.FRACTION, self.piece(side))
            for side in (term.left, term.right)
        ]
        return joined(pair, f" {self.hadamard} ", Level.HADAMARD)

    def _power(self, term: tree.Power, _: bool) -> Piece:
        base = term.base
        is_entry = isinstance(base, tree.Entry) and None not in (base.row, base.column)
        # Without brackets, this is how many write an entry of the inverse.
        fence = (
            self.bracket if is_entry and tree.constant_value(term.exponent) == -1 else self._base
        )
        return self.power(fence(self.piece(base)), self.script(term.exponent))

    def _apply(self, term: tree.Apply, _: bool) -> Piece:
        if term.function != "abs" and ONE not in term.shape:
            return self.piece(clarity.by_rows(term))
        return self.function(term.function, term.argument)

    def _derivative(self, term: tree.Derivative, _: bool) -> Piece:
        gradient = term.body.shape == SCALAR and term.variable.shape != SCALAR
        inner = term.body
        if isinstance(inner, tree.Derivative) and inner.body.shape == SCALAR:
            both = self.second_derivative(self.piece(inner.body), inner.variable, term.variable)
            if both is not None:
                return both
        return self.derivative(self.piece(inner), term.variable, gradient)

    def _at(self, term: tree.At, _: bool) -> Piece:
        pairs = [f"{self.script(old).text}={self.script(new).text}" for old, new in term.values]
        return self.at(self.closed(Level.FRACTION, self.piece(term.body)), pairs)

    def script(self, term: Term) -> Piece:
        outer, self.in_script = self.in_script, True
        piece = self.piece(term)
        self.in_script = outer
        return piece

    def size(self, size: Size) -> Piece:
        return self.script(size_term(size))

    def sizes(self, sizes: Sequence[Size]) -> str:
        """Such as `n`, or `n × (p+1)`."""
        least = Level.SUM if len(sizes) == 1 else Level.PRODUCT
        return self.times.join(self.at_least(least, self.size(size)).text for size in sizes)

    def _base(self, piece: Piece) -> Piece:
        return self.closed(Level.LOWERED, piece)

    def _number(self, value: Fraction) -> Piece:
        places = value.denominator.bit_length() - 1
        digits, rest = divmod(value.numerator * 10**places, value.denominator)
        if rest:
            return self.fraction(Piece(_digits(value.numerator)), Piece(_digits(value.denominator)))
        text = _digits(digits).rjust(places + 1, "0")
        return Piece(f"{text[:-places]}.{text[-places:]}".rstrip("0") if places else text)

    def _name(self, marks: Name, parts: Sequence[Term] = ()) -> Piece:
        if parts:
            return self._new_name(marks, parts)
        if marks not in self._lone_names:
            self._lone_names[marks] = self._new_name(marks, ())
        return self._lone_names[marks]

    def _new_name(self, marks: Name, parts: Sequence[Term]) -> Piece:
        heads = ["", *(mark.head for mark in marks), ""]

        def shown(slot: str, part: Term) -> Piece:
            if slot not in heads:
                return self.script(part)
            before, after = (heads[heads.index(slot) + side] for side in (-1, 1))
            if before in _FENCES and after in _FENCES:
                return self.piece(part)
            if after == "!":
                return self._base(self.piece(part))
            return self.at_least(Level.ATOM if after else Level.PRODUCT, self.piece(part))

        pieces = [shown(f"#{number}", part) for number, part in enumerate(parts, 1)]
        tall = any(piece.tall for piece in pieces)
        call = (*marks, names.Mark("("))
        word = names.is_word(marks[0]) or any(name[: len(call)] == call for name in self.taken)
        text = self.name(marks, [piece.text for piece in pieces])
        is_call = heads[2] == "(" and heads[-2] == ")" and heads.count("(") == 1
        text = self.grown_call(text) if tall and is_call and text.endswith(")") else text
        tall = tall or text.startswith(r"\binom")
        if len(marks) > 1 and marks[-1].head.startswith("#"):
            # Such as arg min f, or A ⊗ B: what follows must not be read as part of it.
            return Piece(text, Level.HADAMARD, tall, open=True)
        return Piece(text, _level_of(marks), tall, word=word)

    def _sized(self, letter: str, sizes: Sequence[Size]) -> Piece:
        return self.subscript(Piece(letter), self.sizes(sizes)) if sizes else Piece(letter)

    def _sum(self, terms: Sequence[Term], shape_known: bool) -> Piece:
        shape_known = shape_known or any(map(clarity.shows_shape, terms))
        space = "" if self.in_script else " "

        def shown(term: Term, number: int) -> Piece:
            piece, later = self.piece(term, shape_known), terms[number + 1 :]
            is_unclear = (
                later and clarity.may_reach_on(term) and not clarity.is_derivative(later[-1])
            )
            return self.bracket(piece) if is_unclear else piece

        pieces = [shown(terms[0], 0)]
        for number, term in enumerate(terms[1:], 1):
            sign, rest = (self.minus, term.argument) if type(term) is tree.Neg else ("+", term)
            piece = self.at_least(Level.HADAMARD, shown(rest, number))
            pieces.append(piece._replace(text=f"{space}{sign}{space}{piece.text}"))
        return joined(pieces, "", Level.SUM)

    def _product(self, term: tree.Mul, shape_known: bool) -> Piece:
        factors = clarity.flattened(term)
        shape_known = shape_known and sum(factor.shape != SCALAR for factor in factors) == 1
        pieces: list[Piece] = []
        for number, factor in enumerate(factors, 1):
            piece = self.piece(factor, shape_known)
            if isinstance(factor, tree.Mul) or (piece.open and number < len(factors)):
                piece = self.bracket(piece)
            pieces.append(self.factor(piece))
        text = pieces[0].text + "".join(self.between(a, b) + b.text for a, b in pairwise(pieces))
        return joined(pieces, "", Level.PRODUCT)._replace(text=text)

    def _entry(self, term: tree.Entry, _: bool) -> Piece:
        matrix = term.matrix
        if term.row is None and term.column is None:
            return self.piece(matrix)
        base = self.piece(matrix)
        if isinstance(matrix, tree.Symbol) and term.shape == SCALAR:
            base = self._name(self.notation.name(matrix.name))
        if isinstance(matrix, tree.Identity) and None not in (term.row, term.column):
            if not any(name[0] == _DELTA[0] for name in self.taken):
                base = self._name(_DELTA)
        places = [
            ":" if place is None else self.script(place).text
            for place, size in zip((term.row, term.column), matrix.shape, strict=True)
            if place is not None or size != ONE
        ]
        letters = all(len(place) == 1 and place.isalpha() for place in places)
        subscript = ("" if letters else ",").join(places)
        # A name such as β₀ wins over an entry of β, so the entry then takes brackets.
        hidden = names.parse(f"{base.text}_{{{subscript}}}") in self.taken
        base = self.bracket(base) if hidden else self.closed(Level.ATOM, base)
        return self.entry(base, subscript)

    def _binding(self, term: tree.Binder) -> tuple[Piece, str, str, str]:
        """The body, the letter that the index takes, and its limits."""
        index, outer = term.index, self._bound
        busy = {*self.taken, *self._enclosing}
        letter = self.notation.name(index.name)
        if letter in busy:
            # Beside a later letter, i would be taken for the index of the samples.
            spare = (names.parse(each) for each in clarity.spare_letters() if each != "i")
            shown = shown_terms(self._items)
            busy |= {self.notation.name(each.name) for each in shown if isinstance(each, Index)}
            letter = next(name for name in spare if name not in busy)
        self._bound = outer | {index: letter}
        self._enclosing.append(letter)
        body = self.piece(term.body)
        self._enclosing.pop()
        self._bound = outer
        return body, self.name(letter, ()), self.size(index.first).text, self.size(index.last).text

    def _big_operator(self, sign: str, term: tree.Binder) -> Piece:
        body, *limits = self._binding(term)
        is_unclear = clarity.may_end_early(term) or (
            self.in_script and isinstance(term.body, tree.Div)
        )
        body = self.bracket(body) if is_unclear else self.at_least(Level.PRODUCT, body)
        return self.big_operator(sign, body, *limits)


# A row takes the printer, the term, and whether a neighbour shows the term's shape.
_NODES: Table[type[Term], Callable[[Printer, Any, bool], Piece]] = Table(
    "printing",
    {
        tree.Number: lambda p, term, _: p._number(term.value),
        tree.Constant: lambda p, term, _: p.constant(term.name),
        (tree.Symbol, tree.Dimension, tree.Index, tree.Variable): Printer._letter,
        (tree.Call, tree.Operator): Printer._unknown,
        tree.Integral: Printer._integral,
        tree.Expectation: Printer._expectation,
        tree.Named: lambda p, term, _: p._name(p.notation.name(term.label, term.shape), term.parts),
        tree.Identity: lambda p, term, known: p._sized(p.identity(), [] if known else [term.size]),
        tree.Filled: Printer._filled,
        tree.Add: lambda p, term, known: p._sum(term.terms, known),
        tree.Neg: Printer._negation,
        tree.Mul: Printer._product,
        tree.Hadamard: Printer._hadamard,
        tree.Div: lambda p, t, known: p.fraction(
            p.piece(t.numerator, known), p.piece(t.denominator)
        ),
        tree.Power: Printer._power,
        tree.Apply: Printer._apply,
        tree.Transpose: lambda p, term, _: p.transpose(p._base(p.piece(term.argument))),
        tree.Trace: lambda p, term, _: p.operator("tr", term.argument),
        tree.Determinant: lambda p, term, _: p.operator("det", term.argument),
        tree.Diag: lambda p, term, _: p.operator("diag", term.argument),
        tree.Norm: lambda p, term, _: p.norm(
            p.piece(term.argument), ONE not in term.argument.shape
        ),
        tree.Entry: Printer._entry,
        tree.Block: lambda p, term, _: p.block([list(map(p.piece, row)) for row in term.rows]),
        tree.Sum: lambda p, term, _: p._big_operator(p.sum_sign, term),
        tree.Product: lambda p, term, _: p._big_operator(p.product_sign, term),
        tree.Stack: lambda p, term, _: p.stack(*p._binding(term)),
        tree.Derivative: Printer._derivative,
        tree.At: Printer._at,
    },
)


def _digits(number: int) -> str:
    # Unlike str, Decimal has no limit on digits.
    return str(Decimal(number))


@lru_cache(maxsize=4096)
def _level_of(marks: Name) -> Level:
    """A name such as `\\sigma^2` or `L(#1)` takes a script less freely than a letter does."""
    heads = [mark.head for mark in marks]
    outside = heads[: heads.index("(")] if heads[-1] == ")" and "(" in heads else heads
    if {"+", "-", "=", "/", ",", "*"} & set(outside):
        return Level.SUM
    if heads[-1] in (")", "]"):
        return Level.LOWERED
    if "^" in heads or "'" in heads:
        return Level.RAISED
    return Level.LOWERED if "_" in heads else Level.ATOM
