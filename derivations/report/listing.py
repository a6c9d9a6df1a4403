"""The code that the solvers run, typeset by latexify. It takes no part in any verdict."""

from __future__ import annotations

import ast
import inspect
from importlib.util import find_spec
from typing import Any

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
    return [inspect.getsource(function) for function in functions]


def loop_source() -> str:
    return inspect.getsource(_descent.descend)


def formula_latex(source: str) -> tuple[str, str]:
    """A function's name, and the value that it returns."""
    from latexify.codegen import FunctionCodegen

    function = _parsed(source)
    body = FunctionCodegen(use_math_symbols=True, use_signature=False).visit(function)
    return r"\mathrm{" + function.name.replace("_", r"\_") + "}", _polished(body)


def loop_latex(source: str) -> str:
    # Of latexify's two styles for an algorithm, this one needs no LaTeX package.
    from latexify.codegen import IPythonAlgorithmicCodegen

    return _polished(IPythonAlgorithmicCodegen(use_math_symbols=True).visit(_parsed(source)))


def _parsed(source: str) -> Any:
    function = _TransposeAsPower().visit(ast.parse(source).body[0])
    if ast.get_docstring(function) is not None:
        del function.body[0]
    return function


def _polished(latex: str) -> str:
    for old, new in (
        ("^{T}", r"^\top"),
        (r"\mathrm{lambda\_}", r"\lambda"),
        (r"\mathopen{}\left(", "("),
        (r"\mathclose{}\right)", ")"),
    ):
        latex = latex.replace(old, new)
    return latex
