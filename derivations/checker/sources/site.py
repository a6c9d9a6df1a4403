"""The macros that a page gets from its front matter, and from the settings of its book or site."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import yaml

from derivations.checker.blocks import Source
from derivations.checker.sources.page import SourcePage, plain
from derivations.readers.latex.macros import DEFINERS, with_parameters
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Stream, lex, unlex

_SETTINGS = ("_quarto.yml", "_metadata.yml", "myst.yml", "_config.yml", "_output.yml", "conf.py")
_TABLES = ("math", "macros", "Macros")
_HEADERS = ("include-in-header", "include-before-body", "in_header", "before_body")
_MAY_DEFINE = re.compile("|".join([r"\\", *_HEADERS, *(rf"{key}\W?:" for key in _TABLES)]))


def read_settings(page: SourcePage) -> None:
    """Of Quarto, MyST, Jupyter Book, bookdown and Sphinx. The nearest folder has the last word."""
    for folder in reversed(page.folders):
        for name in _SETTINGS:
            if page.project.has_file(path := folder / name):
                with page.faults_unread(Source(str(path), ""), 0):
                    source = page.project.load(path)
                    read_metadata(page, source, source.text)


def read_metadata(page: SourcePage, source: Source, text: str) -> None:
    if _MAY_DEFINE.search(text):
        _walk(page, source, "", _data(text, source.path.endswith(".py")), set())


def learn(page: SourcePage, text: str) -> None:
    """The definitions and packages in a text, whatever stands around them."""
    for lexeme in (stream := Stream(lex(plain(text)) if "\\" in text else ())):
        if lexeme.text in DEFINERS:
            page.macros.define(lexeme.text, stream)
        elif lexeme.text in (r"\usepackage", r"\require"):
            stream.optional()
            for name in unlex(stream.argument()).split(","):
                page.macros.use_package(name.strip())


@lru_cache(maxsize=16)
def _data(text: str, is_python: bool) -> object:
    """Of Python, only the literals that are assigned. Nothing is run."""
    try:
        if not is_python:
            return yaml.load(text, yaml.BaseLoader)
        literals = []
        for statement in ast.parse(text).body:
            if isinstance(statement, ast.Assign):
                with suppress(ValueError, TypeError):
                    literals.append(ast.literal_eval(statement.value))
        return literals
    except (yaml.YAMLError, SyntaxError, RecursionError, MemoryError):
        language = "Python" if is_python else "YAML"
        raise DerivationsError(
            f"this is not valid {language}, so its macros are not read"
        ) from None


def _walk(page: SourcePage, source: Source, key: object, value: object, seen: set[int]) -> None:
    if isinstance(value, str):
        learn(page, value)
        if key in _HEADERS and "\\" not in value and "\n" not in value:
            _header(page, source, value)
    elif isinstance(value, dict | list | tuple) and id(value) not in seen:
        seen.add(id(value))  # YAML's aliases can repeat a part without end.
        for name, inner in value.items() if isinstance(value, dict) else ((key, v) for v in value):
            if key in _TABLES and isinstance(value, dict):
                _define(page, str(name), inner)
            _walk(page, source, key if name == "file" else name, inner, seen)


def _header(page: SourcePage, source: Source, name: str) -> None:
    if Path(name).suffix in (".tex", ".sty", ".html", ".md", ".qmd"):
        if path := page.find(source, [name]):
            learn(page, page.project.load(path).text)


def _define(page: SourcePage, name: str, value: object) -> None:
    """`body`, MathJax's `[body, count, default]` or MyST's `{macro: body}`."""
    value = value.get("macro") if isinstance(value, dict) else value
    body, *more = value if isinstance(value, list | tuple) and value else [value]
    if isinstance(body, str) and re.fullmatch(r"\\?[A-Za-z]+", name):
        counts = re.findall(r"#([1-9])", body) + [
            str(n) for n in more[:1] if isinstance(n, int | str)
        ]
        count = max((int(n) for n in counts if re.fullmatch("[0-9]", n)), default=0)
        default = [*lex(more[1])] if more[1:] and isinstance(more[1], str) else None
        page.macros.known["\\" + name.lstrip("\\")] = with_parameters([*lex(body)], count, default)
