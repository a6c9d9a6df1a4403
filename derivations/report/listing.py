"""The code that the solvers run, typeset by latexify. It takes no part in any verdict."""

from __future__ import annotations

import ast
import inspect
import re
from importlib.util import find_spec
from typing import Any

from derivations.printing import glyphs
from numeric import _descent, _formulas


class _TransposeAsPower(ast.NodeTransformer):
    """latexify drops the brackets of (a - b).T, and keeps those of (a - b)**T."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return ast.BinOp(node.value, ast.Pow(), ast.Name("T")) if node.attr == "T" else node


def can_typeset() -> bool:
    """latexify does not install on every version of Python."""
    return find_spec("latexify") is not None


def formula_sources() -> list[str]:
    functions = filter(inspect.isfunction, vars(_formulas).values())
    return list(map(_source, functions))


def loop_source() -> str:
    return _source(_descent.descend)


def _source(function: Any) -> str:
    """Without its docstring and its types."""
    tree: Any = ast.parse(inspect.getsource(function)).body[0]
    if ast.get_docstring(tree) is not None:
        del tree.body[0]
    tree.returns = None
    for argument in tree.args.args:
        argument.annotation = None
    return ast.unparse(tree) + "\n"


def formula_latex(source: str) -> tuple[str, str]:
    """A function's name, and an equals sign with the value that it returns."""
    from latexify.codegen import FunctionCodegen

    function = _parsed(source)
    body = FunctionCodegen(use_math_symbols=True, use_signature=False).visit(function)
    return _identifier(function.name), f"= {_polished(body)}"


def loop_latex(source: str) -> str:
    # Of latexify's two styles for an algorithm, this one needs no LaTeX package.
    from latexify.codegen import IPythonAlgorithmicCodegen

    return _polished(IPythonAlgorithmicCodegen(use_math_symbols=True).visit(_parsed(source)))


def _parsed(source: str) -> Any:
    return _TransposeAsPower().visit(ast.parse(source).body[0])


def _polished(latex: str) -> str:
    for old, new in (
        ("^{T}", r"^\top"),
        # After a space, a bracket is a factor, and a broken line would put a dot before it.
        (r"} \mathopen{}\left(", "}("),
        (r"\mathopen{}\left(", "("),
        (r"\mathclose{}\right)", ")"),
    ):
        latex = latex.replace(old, new)
    return re.sub(r"\\mathrm\{([\w\\]+)\}", lambda name: _identifier(name[1]), latex)


def _identifier(name: str) -> str:
    """x_bar, XtX and beta_1 as the mathematics that they are named after."""
    name = name.replace(r"\_", "_").rstrip("_")
    stem, _, suffix = name.partition("_")
    if product := re.fullmatch(r"([A-Zxy])t([A-Zxy]+)", name):
        return rf"({product[1]}^\top {product[2]})"
    if suffix == "bar":
        return rf"\bar{{{_identifier(stem)}}}"
    if 0 < len(suffix) <= 2:
        return f"{_identifier(stem)}_{{{suffix}}}"
    if "\\" + name in glyphs.LETTERS:
        return "\\" + name + " "
    return name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\_") + "}"
