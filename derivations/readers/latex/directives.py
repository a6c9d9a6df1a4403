"""The directives that say something of names: their text in, a changed scope out."""

from __future__ import annotations

import re
from functools import partial

from derivations.readers.latex import laws
from derivations.readers.latex.declarations import (
    declare,
    declare_function,
    declare_random,
    declared_names,
)
from derivations.readers.latex.definitions import declared_whole, definition, head_of, introduce
from derivations.readers.latex.layout import chains, single
from derivations.readers.latex.names import names_in
from derivations.readers.latex.reading import certain
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.statements import (
    QUALITIES,
    is_plainly_stated,
    stated,
    statement,
    within,
)
from derivations.readers.latex.syntax import Run, parse_text, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import Statement

_KEYWORD = re.compile(r"\s*(let|define|assume|random|density)\s+(.*)", re.DOTALL)
_NEXT_CLAUSE = re.compile(r"(?<=[a-z]{4})(?:,| and)\s+(?=[^,]+\s(?:is|are)\s)")
_PLAIN_QUALITY = re.compile(r"(.+?)\s+(?:is|are)\s+([a-z ,-]+?)[.\s]*", re.DOTALL)
_INDEPENDENCE = {
    "independent": "independent",
    "mutually independent": "independent",
    "iid": "iid",
    "independent and identically distributed": "iid",
}


def keyword_of(directive: str) -> tuple[str, str] | None:
    found = _KEYWORD.fullmatch(directive)
    return (found[1], found[2].strip()) if found else None


def with_text_quality(claim: str) -> str:
    """`A is symmetric`, as a display writes it."""
    found = _PLAIN_QUALITY.fullmatch(claim)
    return rf"{found[1]} \text{{ is {found[2]}}}" if found else claim


def hypotheses(scope: NameScope, text: str) -> list[Statement]:
    text = text.replace("i.i.d", "iid")
    if len(clauses := _NEXT_CLAUSE.split(text)) > 1:
        return [each for clause in clauses for each in hypotheses(scope, clause)]
    if found := _PLAIN_QUALITY.fullmatch(text):
        words = found[2].replace("semi-", "semi").replace("-", " ")
        if quality := _INDEPENDENCE.get(" ".join(words.split())):
            return laws.independence(scope, parse_text(re.sub(r",? and ", ",", found[1])), quality)
        qualities = re.findall("positive [a-z]+|(?!and\\b)\\b[a-z]+", words)
        if unknown := [each for each in qualities if each not in QUALITIES]:
            known = ", ".join(each for each in QUALITIES if each[0].isalpha())
            known += ", independent, iid"
            raise Unread(f"`{unknown[0]}` is no quality that can be assumed: use {known}")
        subjects = split(parse_text(found[1]), ",")
        return [certain(scope, partial(statement, s, q, ())) for s in subjects for q in qualities]
    parts = [chain for chain in chains(text) if chain.kind != "index"]
    if not parts or not all(map(is_plainly_stated, parts)):
        raise Unread(r"write a hypothesis as `assume \lambda > 0` or `assume A is symmetric`")
    return [
        each
        for chain in parts
        for each in (laws.stated_law if chain.signs[0].text == r"\sim" else stated)(scope, chain)
    ]


def define(scope: NameScope, text: str) -> None:
    chain = single(text)
    head = (
        head_of(chain.side(0)) if [sign.text for sign in chain.signs] in (["="], [":="]) else None
    )
    if head is None:
        raise Unread(r"write a definition as `define r_i = ...` or `define L(\theta) = ...`")
    body = chain.side(1)
    if head.name in names_in(body) and not head.bracket:
        raise Unread(f"`{head.name}` is defined by itself")
    old = scope.plain(head.name)
    if old and old.declared and old.by_directive and not head.bracket and not scope.is_unused(old):
        raise Unread(f"`{head.name}` is declared and in use: write `assume {head.name} = ...`")
    if chain.pairs:
        raise Unread("a definition for some cases only cannot be read")
    with within(scope, chain):
        meaning = definition(scope, head, body, by_directive=True)
    if old and old.declared and not head.bracket and old.value.shape != meaning.value.shape:
        if old.by_directive:
            raise Unread(f"`{head.name}` is declared with another shape")
    if (whole := declared_whole(scope, meaning)) and not scope.is_unused(whole):
        raise Unread(f"`{whole.name}` is declared and in use: write `assume {head.name} = ...`")
    introduce(scope, meaning)


def foresee(scope: NameScope, directive: str) -> None:
    """What a later directive makes random is random in the hypotheses before it too."""
    keyword, text = keyword_of(directive) or ("assume", directive)
    drawn, *law = split(parse_text(text.rstrip(". ")), r"\sim")
    if keyword == "random" or (keyword == "assume" and law):
        for name in declared_names(drawn):
            scope.describe(name, "random", by_directive=keyword == "random")


def follow(scope: NameScope, keyword: str, text: str) -> list[Statement]:
    """Carry out a directive, and return the hypotheses that an `assume` adds."""
    if keyword == "let":
        for part in _declarations(text):
            is_function = any(node.text == r"\to" for node in part)
            (declare_function if is_function else declare)(scope, part)
    elif keyword in ("random", "density"):
        for name in declared_names(parse_text(text.rstrip(". "))):
            if keyword == "random":
                declare_random(scope, name)
            else:
                scope.describe(name, "density", by_directive=True)
    elif keyword == "define":
        define(scope, text)
    return hypotheses(scope, text) if keyword == "assume" else []


def _declarations(text: str) -> list[Run]:
    """`a, b \\in R, x \\in R^n` holds two."""
    run = parse_text(text.rstrip(". "))
    ends = [k + 2 for k, node in enumerate(run) if node.text in (r"\in", r"\to")][:-1]
    if any(run[end].text not in (",", ";", "and") for end in ends):
        return [run]
    return [run[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(run)], strict=True)]
