"""A chain of relations as a skeleton: its names, and the operators that constrain their shapes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from derivations.readers.latex import dots, usage
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.indexing import Member, member, own_part
from derivations.readers.latex.inference import written_shapes
from derivations.readers.latex.names import (
    BAR_OVER_ALL,
    Base,
    Name,
    Scripts,
    is_transpose,
    letter,
    merge_words,
    name_of,
    names_in,
    places,
)
from derivations.readers.latex.prescan import (
    MOMENTS,
    Prescan,
    is_differential,
    sized_constant,
)
from derivations.readers.latex.syntax import PRIME, Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import SCALAR, Shape

Operation = Literal[
    "name", "fixed", "ones", "unknown", "sum", "product", "dot", "transpose", "inverse", "power",
    "scalar", "entrywise", "square", "bars", "norm", "diagonal", "variance", "derivative", "block",
    "array",
]  # fmt: skip

_OF_SQUARES = {"logdet", "det", "Det", "tr", "Tr", "trace", "Trace"}
_OF_ENTRIES = {
    "exp", "log", "ln", "Log", "surd", "sqrt", "abs", "sin", "cos", "tan", "sinh", "cosh", "tanh",
    "sign", "sgn", "softmax", "Softmax", "sigmoid", "ReLU", "relu",
}  # fmt: skip
_PASSED_OVER = {r"\sum", r"\prod", r"\int", r"\iint", r"\lim", r"\max", r"\min", r"\sup", "!"}
_OPTIMISERS = ("arg", "argmin", "argmax")
_ORDERS = ("<", "<=", ">", ">=")
_GROUPING = ("(", "[", r"\{", ".")


@dataclass(slots=True)
class Use:
    """One place where a name stands."""

    name: Name
    member: Member
    is_called: bool = False
    is_under_moment: bool = False
    key: str = field(init=False)
    """The same for all uses of one symbol, family or function."""

    def __post_init__(self) -> None:
        self.key = key_of(self.name, self.member, self.is_called)


def key_of(name: Name, as_member: Member, is_called: bool = False) -> str:
    return (as_member.label if as_member.is_indexed else str(name)) + "()" * is_called


@dataclass(slots=True, eq=False)
class Constraint:
    """`unknown` has any shape, and `scalar` says that its parts are scalars too."""

    operation: Operation
    parts: tuple[Constraint, ...] = ()
    key: str = ""
    """Of a name; or which function is applied."""
    shape: Shape = SCALAR
    width: int = 0
    """How many parts make a row of a block."""
    keys: frozenset[str] = field(init=False)
    """Of all the names in it."""

    def __post_init__(self) -> None:
        self.keys = frozenset([self.key] if self.operation == "name" else ())
        for part in self.parts:
            self.keys |= part.keys


_NUMBER = Constraint("fixed")
_UNKNOWN = Constraint("unknown")


@dataclass(eq=False)
class Skeleton:
    forms: list[Constraint] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    drawn: list[Use] = field(default_factory=list)
    """Alone under E or Var, or left of `\\sim`."""
    parameters: list[Use] = field(default_factory=list)
    """Right of `\\sim`."""
    equated: list[tuple[Use, list[Use]]] = field(default_factory=list)
    """A name that is a whole side, with the names of the other sides that are under no moment."""
    keys: set[str] = field(default_factory=set)


def skeleton(prescan: Prescan, sides: Sequence[Run], signs: Sequence[str]) -> Skeleton:
    builder = _Builder(prescan)
    with suppress(Unread):
        builder.chain(sides, signs)
    builder.made.keys = {use.key for use in builder.made.uses}
    return builder.made


def _either(operation: Operation, parts: Sequence[Constraint]) -> Constraint:
    return Constraint(operation, tuple(parts)) if parts[1:] else parts[0] if parts else _UNKNOWN


def _word(node: Node) -> str:
    return node.text.lstrip("\\") if node.kind in ("WORD", "OTHER") else ""


class _Builder:
    def __init__(self, prescan: Prescan) -> None:
        self.prescan, self.made = prescan, Skeleton()
        self._is_under_moment = False

    def chain(self, sides: Sequence[Run], signs: Sequence[str]) -> None:
        made = self.made
        if signs == [r"\in"]:
            shape = written_shapes.of_a_space(sides[1])
            for part in split(sides[0], ",") if shape else ():
                made.forms.append(
                    Constraint("sum", (self.run(part), Constraint("fixed", shape=shape or SCALAR)))
                )
            return
        forms, uses = [], []
        for side in sides:
            start = len(made.uses)
            forms.append(self.run(side))
            uses.append(made.uses[start:])
        linked = [forms[0]]
        for k, sign in enumerate(signs):
            if sign == r"\sim":
                made.drawn += uses[k][:1] if forms[k].operation == "name" else []
                made.parameters += uses[k + 1]
            if sign in _ORDERS:
                made.forms.append(
                    Constraint("entrywise", (Constraint("sum", tuple(forms[k : k + 2])),))
                )
            if sign not in v.ALGEBRAIC:
                made.forms.append(_either("sum", linked))
                linked = []
                continue
            linked = [*(linked or [forms[k]]), forms[k + 1]]
            for alone, other in ((k, k + 1), (k + 1, k)) if sign in ("=", ":=", "=:") else ():
                if forms[alone].operation == "name":
                    outside = [use for use in uses[other] if not use.is_under_moment]
                    made.equated.append((uses[alone][0], outside))
        made.forms += [_either("sum", linked), *(f for f in forms if f not in linked)]

    def run(self, run: Run) -> Constraint:
        if any(node.kind == "MARK" for node in run):
            marks = [node.text for node in run if node.kind == "MARK"]
            return Constraint("unknown", tuple(map(self.run, split(run, *marks))))
        run = merge_words(run, self._is_word)
        if run and run[0].text.lstrip("\\") in _OPTIMISERS:
            return self._optimiser(run[1:] if run[0].text.endswith("arg") else run)
        terms: list[list[Node]] = [[]]
        for node in run:
            if node.kind != "SIGN":
                terms[-1].append(node)
            elif terms[-1] and terms[-1][-1].kind != "TIMES":
                terms.append([])
        has_integral = any(node.text in (r"\int", r"\iint") for node in run)
        return _either("sum", [self._term(term, has_integral) for term in terms if term])

    def _optimiser(self, run: Run) -> Constraint:
        """An arg min has the shape of its variable, and not that of its objective."""
        self.made.forms.append(self.run(run[1:]))
        variable = split(run[0].script("_") or (), r"\in", ":")[0] if run else ()
        return self.run(variable) if len(variable) == 1 else _UNKNOWN

    def _is_word(self, text: str) -> bool:
        known = (
            self.prescan.words,
            v.FOREIGN_WORDS,
            _OF_SQUARES,
            _OF_ENTRIES,
            ("Cov", "Pr", "diag"),
        )
        return any(text in words for words in known) or v.is_spelt_like_a_word(text)

    def _term(self, nodes: list[Node], has_integral: bool) -> Constraint:
        """It uses up the nodes."""
        factors: list[Constraint] = []
        while nodes:
            node = nodes.pop(0)
            if node.text in (r"\odot", r"\otimes"):
                pair = _either("product", factors), self._term(nodes, has_integral)
                self.made.forms += [Constraint("array", (each,)) for each in pair]
                return Constraint("sum" if node.text == r"\odot" else "unknown", pair)
            if node.text == "/" and nodes:
                factors.append(Constraint("scalar", (self._factor(nodes.pop(0), nodes),)))
            elif node.kind == "TIMES":
                factors += (
                    [Constraint("dot")] if node.text in (r"\cdot", r"\ldotp") and factors else []
                )
            elif has_integral and is_differential(node) and nodes:
                self.made.forms.append(self._factor(nodes.pop(0), []))
            elif node.text == r"\int" and node.script("^"):
                limits = (split(script, "=")[-1] for _, script in node.scripts)
                self.made.forms += [Constraint("scalar", (self.run(each),)) for each in limits]
            elif node.text not in _PASSED_OVER:
                factors.append(self._factor(node, nodes))
        return _either("product", factors)

    def _factor(self, node: Node, rest: list[Node]) -> Constraint:
        bracket = rest[0] if rest and rest[0].kind == "OPEN" and rest[0].text in _GROUPING else None
        word, name = _word(node), name_of(node)
        own = name or Name(Base(node.text), node.scripts)
        if event := usage.event_of(own, bracket):
            del rest[: not own.scripts]
            self.made.forms.append(self.run(event))
            return _NUMBER
        if word in _OF_SQUARES or word in _OF_ENTRIES or word in ("diag", "Diag"):
            inside = self._operand(bracket, rest, is_trace=word.lower().startswith("tr"))
            kind: Operation = "square" if word in _OF_SQUARES else "entrywise"
            form = Constraint("diagonal" if word.lower() == "diag" else kind, (inside,), key=word)
            if word.lower() == "softmax" and not any("#" in key for key in inside.keys):
                self.made.forms.append(Constraint("array", (inside,)))
            if word == "softmax" and node.script("_"):
                form = Constraint("unknown", (form,))
            return self._scripted(form, bracket.scripts if bracket else ())
        if name and bracket and self._is_moment(name, bracket):
            return self._scripted(self._moment(name, rest.pop(0).arguments[0]), bracket.scripts)
        if name and rest and name.base == Base("E", (r"\mathbb",)):
            operand, rest[:] = tuple(rest), []
            return self._moment(name, operand)
        if name and bracket and usage.is_transposed_call(name, bracket):
            return Constraint("unknown", (self._name(name), self.run(rest.pop(0).arguments[0])))
        if name and bracket and self._is_call(name, bracket):
            form = self._name(name, is_called=True)
            self.made.forms.append(inside := self.run(rest.pop(0).arguments[0]))
            if name.base.text == "MN" and len(inside.parts) == 4:
                x, mean, rows, columns = inside.parts
                spread = Constraint("product", (rows, x, columns))
                self.made.forms.append(Constraint("sum", (x, mean, spread)))
            elif name.base == Base("N", (r"\mathcal",)) and _is_a_density(bracket, inside):
                x, mean, spread = inside.parts
                self.made.forms.append(Constraint("sum", (x, mean)))
                self.made.forms.append(Constraint("sum", (x, Constraint("product", (spread, x)))))
            return self._scripted(form, bracket.scripts)
        if node.text == r"\nabla" and (gradient := self._gradient_at_a_point(node, rest)):
            return gradient
        if node.text == r"\nabla" or (node.text == r"\partial" and node.scripts):
            by = self.run(node.script("_") or ())
            body = self._term(rest, False)
            return Constraint("unknown" if node.script("^") else "derivative", (body, by))
        if node.text == r"\frac":
            return self._scripted(self._fraction(node, rest), node.scripts)
        name = name or sized_constant(node)
        return self._name(name) if name else self._scripted(self._atom(node), node.scripts)

    def _gradient_at_a_point(self, nabla: Node, rest: list[Node]) -> Constraint | None:
        """∇f(x) has the shape of x, and a script on its bracket acts on the gradient."""
        name = name_of(rest[0]) if rest[1:] and rest[1].text == "(" else None
        if name is None or nabla.scripts or any(n.kind == "MARK" for n in rest[1].arguments[0]):
            return None
        bracket = rest[1]
        del rest[:2]
        self.made.forms.append(Constraint("scalar", (self._name(name, is_called=True),)))
        return self._scripted(Constraint("sum", (self.run(bracket.arguments[0]),)), bracket.scripts)

    def _operand(self, bracket: Node | None, rest: list[Node], is_trace: bool) -> Constraint:
        if bracket:
            return self.run(rest.pop(0).arguments[0])
        if is_trace and (factors := list(takewhile(lambda n: name_of(n) and not _word(n), rest))):
            del rest[: len(factors)]
            return self._term(factors, False)
        return self._factor(rest.pop(0), rest) if rest else _UNKNOWN

    def _is_moment(self, name: Name, bracket: Node) -> bool:
        base = name.base
        if base.is_word or base.marks == (r"\mathbb",) or base == Base("E", (r"\mathbf",)):
            return base.text in MOMENTS
        return base.text == "E" and (bracket.text == "[" or not self.prescan.usage.is_factor(name))

    def _moment(self, name: Name, inside: Run) -> Constraint:
        before, self._is_under_moment = self._is_under_moment, True
        body, *given = split(inside, "|", r"\mid")
        parts = []
        for run in (*split(body, ","), *(each for part in given for each in split(part, ","))):
            start = len(self.made.uses)
            parts.append(self.run(run))
            alone = parts[-1]
            while alone.operation in ("power", "transpose", "bars"):
                alone = alone.parts[0]
            self.made.drawn += (
                self.made.uses[start : start + 1] if alone.operation == "name" else []
            )
        self._is_under_moment = before
        self.made.forms += parts[1:]
        if name.base.text != "E":
            return Constraint("variance", tuple(parts[:1]))
        # What equals the whole mean of X is a constant, and no other name for X.
        return parts[0] if given or name.scripts else Constraint("sum", tuple(parts[:1]))

    def _is_call(self, name: Name, bracket: Node) -> bool:
        used, above = self.prescan.usage, name.script("^") or ()
        if any(node.kind == "MARK" for node in bracket.arguments[0]):
            return not is_transpose(bracket.script("^") or ())
        # I(θ) is an information.
        is_constant = name.base.text in ("1", "0") or (
            name.base.text == "I" and not usage.holds_arguments(bracket)
        )
        if is_constant or (above != PRIME and is_transpose(above)):
            return False
        if usage.holds_arguments(bracket):
            is_scaled = above not in ((), PRIME) or bracket.arguments[0][0].kind == "NUMBER"
            return not (used.is_factor(name) and is_scaled)
        looks_called = name.base.text in v.FUNCTION_LETTERS or not Base(name.base.text).is_plain
        is_called = usage.key(name) in used.called
        if used.is_factor(name):
            return is_called and looks_called and not name.base.is_capital
        return is_called or (looks_called and not (name.base.is_capital and above))

    def _fraction(self, node: Node, rest: list[Node]) -> Constraint:
        above, below = node.arguments
        if not (above and below[1:] and is_differential(above[0]) and is_differential(below[0])):
            return Constraint(
                "product", (self.run(above), Constraint("scalar", (self.run(below),)))
            )
        body = self.run(above[1:]) if above[1:] else self._term(rest, False)
        if above[0].scripts:
            return Constraint("unknown", (body,))
        return Constraint("derivative", (body, self.run(below[1:])))

    def _atom(self, node: Node) -> Constraint:
        if node.kind == "NUMBER":
            return _UNKNOWN if node.text == "0" else _NUMBER
        if node.text == r"\sqrt":
            return Constraint("entrywise", (self.run(node.arguments[-1]),), key="sqrt")
        if node.kind == "MATRIX" and node.text in v.MATRICES:
            rows = dots.cells_of(node.arguments[0])
            cells = tuple(self.run(cell) for row in rows for cell in row)
            has_dots = any(each.text == r"\dots" for each in node.arguments[0])
            if has_dots and (shape := written_shapes.of_a_table(rows)):
                self.made.forms += [Constraint("scalar", (cell,)) for cell in cells]
                return Constraint("fixed", shape=shape)
            if has_dots or len({len(row) for row in rows}) != 1:
                return Constraint("unknown", cells)
            block = Constraint("block", cells, width=len(rows[0]))
            return Constraint("bars", (block,)) if node.text == "vmatrix" else block
        if node.text == r"\langle" and not split(node.arguments[0], ",")[1:]:
            return self._moment(Name(Base("E")), node.arguments[0])
        inside = tuple(map(self.run, node.arguments))
        if node.text in _GROUPING and node.kind == "OPEN":
            return inside[0]
        if node.text in (r"\lvert", r"\lVert"):
            return Constraint("bars" if node.text == r"\lvert" else "norm", inside)
        if (
            node.text == r"\langle"
            and len(pair := inside[0].parts) == 2
            and split(node.arguments[0], ",")[1:]
        ):
            return Constraint("norm", (Constraint("sum", pair),))
        return Constraint("unknown", inside)

    def _name(self, name: Name, is_called: bool = False) -> Constraint:
        own, rest = own_part(self.prescan, name)
        if (
            own.base == Base("e")
            and name.script("^")
            and not is_transpose(rest[0][1] if rest else ())
        ):
            return Constraint("entrywise", (self.run(name.script("^") or ()),), key="exp")
        sizes = own.script("_") if own.base.text == "I" else None
        is_identity = sizes and not any(map(self.prescan.may_be_an_index, names_in(sizes)))
        if own.base.text in ("0", "1") or is_identity:
            return self._scripted(_constant(own), rest)
        if BAR_OVER_ALL in own.base.marks:
            return _NUMBER
        as_member = member(self.prescan, own, self.prescan.may_be_an_index)
        use = Use(own, as_member, is_called, self._is_under_moment)
        self.made.uses.append(use)
        return self._scripted(Constraint("name", key=use.key), () if is_called else rest)

    def _note_entry(self, form: Constraint, script: Run) -> None:
        """In (AB)ᵢⱼ the product is as large as the sums over i and j are long."""
        sizes = [self.prescan.ranges.get(letter(place) or "") for place in places(script)]
        if len(sizes) == 2 and sizes[0] and sizes[1] and form.operation == "product":
            whole = Constraint("fixed", shape=(sizes[0], sizes[1]))
            self.made.forms.append(Constraint("sum", (form, whole)))

    def _scripted(self, form: Constraint, scripts: Scripts) -> Constraint:
        for sign, script in scripts:
            if sign == "_":
                self._note_entry(form, script)
                form = form if form.operation == "norm" else Constraint("unknown", (form,))
            elif script == PRIME and _is_of_one_variable(form):
                form = Constraint("unknown", (form,))
            elif is_transpose(script) and (script != PRIME or not self.prescan.has_transposes):
                form = Constraint("transpose", (form,))
            elif script[:1] and script[0].text == "-" and is_transpose(script[1:]):
                form = Constraint("inverse", (Constraint("transpose", (form,)),))
            else:
                self.made.forms.append(Constraint("scalar", (self.run(script),)))
                form = Constraint("inverse" if spell(script) == "-1" else "power", (form,))
        return form


def _is_a_density(bracket: Node, inside: Constraint) -> bool:
    """N(x | μ, Σ), and no law N(μ, Σ)."""
    marks = [node.text for node in bracket.arguments[0] if node.kind == "MARK"]
    return len(inside.parts) == 3 and marks in ([";", ","], ["|", ","], [r"\mid", ","])


def _is_of_one_variable(form: Constraint) -> bool:
    """As in (x² + sin x)′, where the prime is a derivative."""
    plain = {key for key in form.keys if not key.endswith("()")}
    return form.operation != "name" and len(plain) <= 1 and plain <= {*"xtz"}


def _constant(name: Name) -> Constraint:
    if shape := written_shapes.of_a_constant(name):
        return Constraint("fixed", shape=shape)
    return Constraint("ones") if name.base.text == "1" and not name.script("_") else _UNKNOWN
