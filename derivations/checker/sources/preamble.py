"""A preamble: bare directives and macro definitions, one a line, for every page."""

from __future__ import annotations

import re
from itertools import takewhile

from derivations.checker.blocks import Source
from derivations.checker.sources.page import SourcePage, plain
from derivations.readers.latex.macros import DEFINERS
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Stream, lex, unlex


def read_preamble(page: SourcePage, source: Source) -> None:
    stream = Stream(lex(plain(source.text)))
    for token in stream:
        if token.text in DEFINERS:
            try:
                page.macros.define(token.text, stream)
            except DerivationsError as error:
                page.error(source, token.at, str(error))
        elif token.text[0] == "%":
            page.comment(source, token.text, token.at)
        elif not token.text.isspace():
            line = [token, *takewhile(lambda following: following.text[0] != "\n", stream)]
            if token.text == r"\usepackage":
                for name in re.findall(r"\w+", unlex(line)):
                    page.macros.use_package(name)
            elif token.text != "#":
                page.directive(source, line)
