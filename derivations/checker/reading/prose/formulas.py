"""Inline maths as syntax: a list of names, a remark on indices, or relations."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.layout import chains
from derivations.readers.latex.names import Name, letter, merge_words, name_of, names_in
from derivations.readers.latex.syntax import Node, Run, parse_text, spell, split
from derivations.readers.latex.tokens import Token, Unread, tokenize

_HALF_OPEN = re.compile(
    r"(?P<name>[^=<>,]+?)\\in\s*(?:\\left)?(?P<opening>[(\[])(?P<lower>[^,()\[\]]+),"
    r"(?P<upper>[^,()\[\]]+?)(?:\\right)?(?P<closing>[)\]])\W*"
)


@dataclass(frozen=True)
class InlineFormula:
    latex: str

    @cached_property
    def tokens(self) -> list[Token]:
        try:
            return tokenize(self.latex)
        except Unread:
            return []

    @property
    def has_relation(self) -> bool:
        return any(token.kind == "RELATION" for token in self.tokens)

    @cached_property
    def chains(self) -> list[Chain]:
        """None at all, unless each side can be parsed."""
        with suppress(Unread):
            found = chains(_as_bounds(self.latex)) if self.has_relation else []
            for chain in found:
                sides(chain)
            return found
        return []

    @cached_property
    def mentioned(self) -> set[Name]:
        """Even where it cannot be parsed, its letters."""
        with suppress(Unread):
            return {*names_in(parse_text(self.latex))}
        letters = (Node("LETTER", each.text) for each in self.tokens if each.kind == "LETTER")
        return {*names_in(tuple(letters))}

    @cached_property
    def indices(self) -> set[str]:
        """The letters that it gives a range or a condition, as `i \\ne j` does."""
        with suppress(Unread):
            remarks = chains(rf"x = x \text{{ for }} {self.latex}")[1:] if self.has_relation else []
            if remarks and all(chain.kind == "index" for chain in remarks):
                own = (token for chain in remarks for side in chain.sides[:2] for token in side)
                first = {token.text for token in remarks[0].sides[0] if token.kind == "LETTER"}
                return first | {token.text for token in own if token.text in v.INDEX_LETTERS}
        return set()

    @cached_property
    def subjects(self) -> list[Name]:
        """The names that words can describe: `x, y`, `x_1, ..., x_n`, or the x of `x = ...`."""
        with suppress(Unread):
            if not self.has_relation:
                return listed_names(parse_text(self.latex.rstrip(".,; ")))
            signs = [sign.text for chain in self.chains for sign in chain.signs]
            if len(self.chains) == 1 and {*signs[:1]} & {"=", ":=", r"\in", r"\sim", ">", ">="}:
                return listed_names(self.chains[0].side(0))
        return []

    @cached_property
    def function(self) -> Name | None:
        """The f of `f(x)`."""
        with suppress(Unread):
            run = parse_text(self.latex)
            if len(run) == 2 and run[1].text == "(":
                return name_of(run[0])
        return None


def sides(chain: Chain) -> list[Run]:
    return [chain.side(number) for number in range(len(chain.sides))]


def listed_names(run: Run) -> list[Name]:
    """`x_1, ..., x_n` gives `x_i`. What is no list of names gives none."""
    parts = [merge_words(part, lambda word: word.isupper()) for part in split(run, ",")]
    items = [part for part in parts if spell(part) != r"\dots"]
    names = [name for part in items if len(part) == 1 and (name := name_of(part[0]))]
    if len(names) < len(items) or any(_is_a_product(part) for part in split(run, ",")):
        return []
    if len(items) == len(parts):
        return names
    ends = [name.script("_") or () for name in names]
    is_family = len({name.base for name in names}) == 1 and all(len(n.scripts) == 1 for n in names)
    if is_family and len(names) > 1 and spell(ends[0]) == "1" and letter(ends[-1]):
        return [Name(names[0].base, (("_", (Node("LETTER", "i"),)),))]
    return []


def _is_a_product(run: Run) -> bool:
    return len(run) == 2


def _as_bounds(latex: str) -> str:
    """`x \\in (0, 1]`, whose brackets do not pair, as `0 < x \\le 1`."""
    found = _HALF_OPEN.fullmatch(latex)
    if not found or found["opening"] + found["closing"] in ("()", "[]"):
        return latex
    lower = found["lower"] + ("<" if found["opening"] == "(" else r"\le ")
    upper = ("<" if found["closing"] == ")" else r"\le ") + found["upper"]
    return "".join(part for part in (lower, found["name"], upper) if r"\infty" not in part)
