"""`let`, `define` and `assume`, and claims that stand by themselves."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from derivations.readers.latex import shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.declarations import declare
from derivations.readers.latex.definitions import declared_whole, definition, head_of, introduce
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.layout import chains, single
from derivations.readers.latex.names import names_in
from derivations.readers.latex.reading import Reading, ReadState, read_all
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.statements import for_allowed_pairs, within
from derivations.readers.latex.syntax import Run, parse_text, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Property, ShapeError, Statement
from derivations.terms.statements import Quality, Sign

T = TypeVar("T")
SIGNS: dict[str, Sign] = {sign: sign for sign in ("=", "!=", "<", "<=", ">", ">=")}
SIGNS |= {":=": "=", "=:": "=", "?": "="}
QUALITIES: dict[str, Quality] = {
    "symmetric": "symmetric",
    "invertible": "invertible",
    "positive definite": "positive definite",
    "positive semidefinite": "positive semidefinite",
    r"\succ": "positive definite",
    r"\succeq": "positive semidefinite",
}
_KEYWORD = re.compile(r"\s*(let|define|assume)\s+(.*)", re.DOTALL)
_NEXT_CLAUSE = re.compile(r"(?<=[a-z]{4})(?:,| and)\s+(?=[^,]+\s(?:is|are)\s)")
_PLAIN_QUALITY = re.compile(r"(.+?)\s+(?:is|are)\s+([a-z ,-]+?)[.\s]*", re.DOTALL)


def keyword_of(directive: str) -> tuple[str, str] | None:
    found = _KEYWORD.fullmatch(directive)
    return (found[1], found[2].strip()) if found else None


def with_text_quality(claim: str) -> str:
    """`A is symmetric`, as a display writes it."""
    found = _PLAIN_QUALITY.fullmatch(claim)
    return rf"{found[1]} \text{{ is {found[2]}}}" if found else claim


def statement(left: Run, sign: str, right: Run, state: ReadState) -> Statement:
    if sign in v.MIRRORED:
        return statement(right, v.MIRRORED[sign], left, state)
    first = expression(state, left)
    if sign in QUALITIES:
        if spell(right) not in ("", "0", r"\mathbf{0}"):
            first = shapes.add(state, [first, -expression(state, right)])
        return Property(shapes.as_square(state, first), QUALITIES[sign])
    if sign not in SIGNS:
        raise Unread(f"`{sign}` makes no claim of algebra")
    relation = shapes.compare(state, first, SIGNS[sign], expression(state, right))
    if relation.sign not in ("=", "!=") and ONE not in relation.left.shape:
        raise Unread(rf"`{sign}` between matrices has two meanings: write `\succ`, or one entry")
    return for_allowed_pairs(state.scope, relation)


def certain(scope: NameScope, read: Callable[[ReadState], T]) -> T:
    return only(read_all(scope, read))


def only(readings: list[Reading[T]]) -> T:
    """The value, where there is only one way to read it."""
    first, *others = readings
    if others:
        raise Unread(first.choices[0])
    if isinstance(first.value, ShapeError):
        raise first.value
    return first.value


def links(chain: Chain) -> list[Callable[[ReadState], Statement]]:
    return [
        partial(statement, chain.side(k), sign.text, chain.side(k + 1))
        for k, sign in enumerate(chain.signs)
    ]


def hypotheses(scope: NameScope, text: str) -> list[Statement]:
    if len(clauses := _NEXT_CLAUSE.split(text)) > 1:
        return [each for clause in clauses for each in hypotheses(scope, clause)]
    if found := _PLAIN_QUALITY.fullmatch(text):
        words = found[2].replace("semi-", "semi").replace("-", " ")
        qualities = re.findall("positive [a-z]+|(?!and\\b)\\b[a-z]+", words)
        if unknown := [each for each in qualities if each not in QUALITIES]:
            known = ", ".join(each for each in QUALITIES if each[0].isalpha())
            raise Unread(f"`{unknown[0]}` is no quality that can be assumed: use {known}")
        subjects = split(parse_text(found[1]), ",")
        return [certain(scope, partial(statement, s, q, ())) for s in subjects for q in qualities]
    parts = [chain for chain in chains(text) if chain.kind != "index"]
    if not parts or not all(map(is_plainly_stated, parts)):
        raise Unread(r"write a hypothesis as `assume \lambda > 0` or `assume A is symmetric`")
    return [each for chain in parts for each in stated(scope, chain)]


def is_plainly_stated(chain: Chain) -> bool:
    """With no "if", "or" or arrow, which would make less of it than a hypothesis."""
    is_conditional = chain.word in v.CONDITION_WORDS - v.DEFINING_WORDS or chain.kind == "note"
    return bool(chain.signs) and not (is_conditional or chain.is_limited or chain.arrow)


def stated(scope: NameScope, chain: Chain) -> list[Statement]:
    """Each link. `a, b > 0` says it of both."""
    sign, right = chain.signs[0].text, chain.side(1)
    first: list[Callable[[ReadState], Statement]] = [
        partial(statement, subject, sign, right) for subject in split(chain.side(0), ",")
    ]
    with within(scope, chain):
        return [certain(scope, link) for link in (*first, *links(chain)[1:])]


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


def follow(scope: NameScope, keyword: str, text: str) -> list[Statement]:
    """Carry out a directive, and return the hypotheses that an `assume` adds."""
    if keyword == "let":
        for part in _declarations(text):
            declare(scope, part)
    elif keyword == "define":
        define(scope, text)
    else:
        return hypotheses(scope, text)
    return []


def _declarations(text: str) -> list[Run]:
    """`a, b \\in R, x \\in R^n` holds two."""
    run = parse_text(text.rstrip(". "))
    ends = [k + 2 for k, node in enumerate(run) if node.text == r"\in"][:-1]
    if any(run[end].text not in (",", ";", "and") for end in ends):
        return [run]
    return [run[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(run)], strict=True)]
