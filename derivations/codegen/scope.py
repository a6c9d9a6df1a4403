"""The variables and lines of a function that is being written."""

from __future__ import annotations

import ast
import keyword
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count

from derivations.terms import (
    Entry,
    Index,
    Mul,
    Named,
    Number,
    Power,
    Size,
    Sum,
    Symbol,
    Term,
    Transpose,
    Unknown,
)

_ACCENT = re.compile(r"\\(bar|hat|tilde|dot|vec|overline|widehat|widetilde)\s*(\{[^{}]*\}|\\?\w+)")
_FONT = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|left|right)\b")
_FORMS = [
    (r"(?:minus\()?([^\W\d]\w*)(?:,| -) \w+_bar\)?", r"d\1"),
    (r"(\w+)\.sum\(\)", r"sum_\1"),
    (r"(\w+)\.T @ (\w+)", r"\1t\2"),
    (r"([^\W\d]\w*) [*@] (\w+)", r"\1_\2"),
]
"""Common calculations, and what to call their values."""


def identifier(latex: str) -> str:
    r"""The Python name for a LaTeX one: `beta_0`, `x_bar`, `lambda_`, and `sigma2` for \sigma^2."""
    text = _ACCENT.sub(r"\2 \1 ", _FONT.sub("", latex))
    text = re.sub(r"\^\{?(\d+)\}?", r"\1", text).replace("'", " prime ")
    text = text.replace("*", " star ").replace("-", " minus ").replace("+", " plus ")
    letters = (c if f"x{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", text))
    name = "_".join("".join(letters).replace("_", " ").split())
    name = unicodedata.normalize("NFKC", name if name.isidentifier() else f"v{name}")
    return name + "_" * keyword.iskeyword(name)


def wish(term: Term) -> str:
    """What a variable that holds the term would best be called."""
    if isinstance(term, Transpose):
        return wish(term.argument) + "t"
    if isinstance(term, Entry):
        return wish(term.matrix)
    if isinstance(term, Named):
        shown = "".join(wish(part) for part in term.parts if not isinstance(part, Index))
        return identifier(re.sub(r"#\d", " ", term.label) + " " + shown[:8])
    if isinstance(term, Sum) and (name := _product_name(term.body)):
        return f"sum_{name}"
    return identifier(getattr(term, "name", type(term).__name__.lower()))


def _product_name(term: Term) -> str:
    """`xy` for xᵢyᵢ and `x2` for xᵢ². Empty for what is no product of symbols and names."""
    if isinstance(term, Mul):
        names = list(map(_product_name, term.factors))
        return "".join(names) if all(names) else ""
    if isinstance(term, Power) and isinstance(term.exponent, Number):
        name = _product_name(term.base)
        return name and f"{name}{term.exponent.value}" * (term.exponent.value.denominator == 1)
    return wish(term) if isinstance(term, Symbol | Entry | Named) else ""


class FunctionBody:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self.lines: list[str] = []
        self.symbols: dict[Term | Unknown, str] = {}
        """The variable of each symbol that has a value by now."""
        self.sizes: dict[str, str] = {}
        self._taken = set(reserved)
        self._held: dict[str, str] = {}

    def inner(self) -> FunctionBody:
        made = FunctionBody(self._taken)
        made.symbols, made.sizes = dict(self.symbols), dict(self.sizes)
        made._held = dict(self._held)
        return made

    def fresh(self, name: str) -> str:
        options = chain([name], (f"{name}_{number}" for number in count(2)))
        found = next(option for option in options if option not in self._taken)
        self._taken.add(found)
        return found

    def hold(self, name: str, code: str) -> str:
        """A variable with this value, assigned only once."""
        code = ast.unparse(ast.parse(code))
        if code.isidentifier():
            return code
        if code not in self._held:
            self._held[code] = self.fresh(name)
            self.lines.append(f"{self._held[code]} = {code}")
        return self._held[code]

    def size(self, size: Size) -> str:
        parts = tuple((self.sizes[name], multiple) for name, multiple in size.parts)
        pieces = [name if multiple == 1 else f"{multiple} * {name}" for name, multiple in parts]
        pieces += [str(size.constant)] if size.constant or not pieces else []
        return f"({' + '.join(pieces).replace('+ -', '- ')})"

    def body(self) -> list[str]:
        """The lines, indented, with each repeated calculation done once."""
        statements = ast.parse("\n".join(self.lines)).body
        while repeated := _largest_repeat(statements):
            self._share(repeated, statements)
        blocks = (
            f"\n{ast.unparse(each)}\n" if isinstance(each, ast.FunctionDef) else ast.unparse(each)
            for each in statements
        )
        text = "\n".join(blocks).replace("\n\n\n", "\n\n")
        return textwrap.indent(text, "    ").split("\n")

    def _share(self, code: str, statements: list[ast.stmt]) -> None:
        users = [k for k, each in enumerate(statements) if code in _calculations(each)]
        owners = [k for k in users if ast.unparse(statements[k]).partition(" = ")[2] == code]
        if owners:
            name = ast.unparse(statements.pop(owners[0])).partition(" = ")[0]
        else:
            name = self.fresh(_name_of(code))
        for statement in statements:
            if code in _calculations(statement):
                _Replacing(code, name).visit(statement)
        statements.insert(users[0], ast.parse(f"{name} = {code}").body[0])


def _name_of(code: str) -> str:
    found = (match.expand(name) for form, name in _FORMS if (match := re.fullmatch(form, code)))
    return next(found, "part")


def _calculations(statement: ast.stmt) -> Iterator[str]:
    """Those of a simple statement that do real work: not `n - 1`, nor `np.exp` uncalled."""
    if not isinstance(statement, ast.If | ast.FunctionDef):
        for node in ast.walk(statement):
            names = sum(isinstance(part, ast.Name) for part in ast.walk(node))
            if isinstance(node, ast.BinOp | ast.Call) and names > isinstance(node, ast.BinOp):
                yield ast.unparse(node)


def _largest_repeat(statements: list[ast.stmt]) -> str:
    uses = Counter(code for statement in statements for code in _calculations(statement))
    return max((code for code, times in uses.items() if times > 1), key=len, default="")


class _Replacing(ast.NodeTransformer):
    def __init__(self, code: str, name: str) -> None:
        self._code, self._name = code, name

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.BinOp | ast.Call) and ast.unparse(node) == self._code:
            return ast.Name(self._name)
        return self.generic_visit(node)
