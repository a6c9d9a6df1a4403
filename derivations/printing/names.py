"""Names are LaTeX from users. Only a harmless subset is taken as such; any other name is text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from derivations.printing import glyphs
from derivations.terms.lexer import GAP, lex


class Mark(NamedTuple):
    """A letter, word or sign; or an accent, font, `_` or `^` with what it applies to."""

    head: str
    inner: Name | None = None


Name = tuple[Mark, ...]

VERBATIM = "verbatim"
"""The head of a name that is no mathematics. Its one inner mark holds the text."""

_PLAIN = re.compile(r"[A-Za-z0-9()\[\],;:.|+\-*/='!]|#[1-9]")
_TAKES_ARGUMENT = {"_", "^", *glyphs.ACCENTS, *glyphs.FONTS}
_BRACKETS = {
    r"\{": "{", r"\}": "}", r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖",
    r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉",
}  # fmt: skip
_STANDS_ALONE = {*glyphs.GLYPHS, *glyphs.OPERATORS, *glyphs.SPACES, *_BRACKETS, r"\_"}
_SYNONYMS = {r"\bm": r"\boldsymbol", r"\pmb": r"\boldsymbol", r"\textbf": r"\mathbf"}
_IDENTIFIER = re.compile(r"([A-Za-z]+|\\[A-Za-z]+|[^\W\d_])_([A-Za-z0-9]{2,})")
_ENDS_IN_A_COMMAND = re.compile(r"\\[A-Za-z]+$")
_MAX_LENGTH = 200


class _NoMathematics(Exception):
    pass


@lru_cache(maxsize=4096)
def parse(name: str) -> Name:
    source = _IDENTIFIER.sub(r"\1_{\2}", name) if _IDENTIFIER.fullmatch(name) else name
    source = re.sub(r"\\(?:left|right)(?![A-Za-z])", "", _without_unicode(source))
    if len(name) <= _MAX_LENGTH and not re.search(r"^[A-Za-z]+\s+[A-Za-z]", name):
        try:
            marks = _sequence(_tokens(_keep_text_spaces(source)), closed=False)
            if marks and marks[0].head not in ("_", "^", "'"):
                return _with_words(marks)
        except _NoMathematics:
            pass
    text, _, arguments = name.partition("(#1")
    if arguments and re.fullmatch(r"([,;] ?#[1-9])*\)", arguments):
        return (Mark(VERBATIM, (Mark(text),)), *map(Mark, _tokens("(#1" + arguments)))
    return (Mark(VERBATIM, (Mark(name),)),)


def _tokens(source: str) -> Iterator[str]:
    return (each.text for each in lex(source, whole=f"#[1-9]|{GAP}") if not each.text.isspace())


def _keep_text_spaces(source: str) -> str:
    return re.sub(r"\\text(?:rm)?\{[^{}\\]*\}", lambda text: text[0].replace(" ", r"\ "), source)


def _without_unicode(name: str) -> str:
    """β̂₁ as `\\hat{\\beta}_{1}`."""
    if name.isascii():
        return name
    name = unicodedata.normalize("NFD", name)
    for command, accent in glyphs.ACCENTS.items():
        name = re.sub(f"(.){accent}", rf"\{command}{{\1}}", name)
    for sign, table in (("_", glyphs.SUBSCRIPTS), ("^", glyphs.SUPERSCRIPTS)):
        back = {small: full for full, small in table.items()}
        runs = groupby(name, back.__contains__)
        name = "".join(
            f"{sign}{{{''.join(back[each] for each in run)}}}" if small else "".join(run)
            for small, run in runs
        )
    return "".join(glyphs.COMMANDS[c] + " " if c in glyphs.COMMANDS else c for c in name)


def _sequence(tokens: Iterator[str], closed: bool) -> Name:
    marks: list[Mark] = []
    for token in tokens:
        if token == "}" and closed:
            closed = False
            break
        marks += _item(token, tokens)
    if closed or has_double_script(tuple(marks)):
        raise _NoMathematics
    return tuple(marks)


def has_double_script(marks: Name) -> bool:
    runs = groupby(marks, lambda mark: mark.head in ("_", "^", "'"))
    scripts = ("".join(mark.head for mark in run) for scripted, run in runs if scripted)
    return not all(re.fullmatch(r"_?'*\^?|'*\^?_", each) for each in scripts) or any(
        has_double_script(mark.inner) for mark in marks if mark.inner and mark.head != VERBATIM
    )


def _item(token: str, tokens: Iterator[str]) -> Name:
    token = _SYNONYMS.get(token, token)
    if token == "{":
        return _sequence(tokens, closed=True)
    if token in _TAKES_ARGUMENT:
        inner = _item(next(tokens, ""), tokens)
        if not inner or inner[0].head in ("_", "^"):
            raise _NoMathematics
        return (Mark(r"\mathrm" if token in (r"\text", r"\textrm") else token, inner),)
    if token in _STANDS_ALONE or _PLAIN.fullmatch(token):
        return (Mark(token),)
    raise _NoMathematics


def _with_words(marks: Name, least: int = 2) -> Name:
    """Letters in a row are a word, and upright. In a script, as in `s_{xy}`, it takes three."""
    result: list[Mark] = []
    for letters, group in groupby(marks, lambda mark: len(mark.head) == 1 and mark.head.isalpha()):
        run = tuple(group)
        if letters and len(run) >= least:
            result.append(Mark(r"\mathrm", run))
            continue
        for head, inner in run:
            if inner and head not in glyphs.FONTS:
                inner = _with_words(inner, 3 if head in ("_", "^") else least)
            result.append(Mark(head, inner))
    return tuple(result)


def rewrite(marks: Name, change: Callable[[Mark], Name | None]) -> Name:
    """Exchange the outermost marks for which `change` has an answer. Words are left whole."""
    result: list[Mark] = []
    for mark in marks:
        if (changed := change(mark)) is not None:
            result += changed
        elif mark.inner is None or is_word(mark):
            result.append(mark)
        else:
            result.append(Mark(mark.head, rewrite(mark.inner, change)))
    return tuple(result)


def is_word(mark: Mark) -> bool:
    return mark.head == VERBATIM or (mark.head in glyphs.UPRIGHT and len(mark.inner or ()) > 1)


def bold(marks: Name) -> Name:
    """With the main letter in bold, under its accents and without its scripts."""
    head, inner = marks[0]
    if head in glyphs.ACCENTS and inner:
        return (Mark(head, bold(inner)), *marks[1:])
    if inner is not None:
        return marks
    return (Mark(r"\boldsymbol" if head in glyphs.LETTERS else r"\mathbf", marks[:1]), *marks[1:])


def join(texts: Sequence[str]) -> str:
    """LaTeX side by side, with a space only where a command would run into a letter."""
    result = ""
    for text in texts:
        apart = text[:1].isalpha() and _ENDS_IN_A_COMMAND.search(result)
        result += " " + text if apart else text
    return result


def braced(script: str) -> str:
    return script if len(script) == 1 else f"{{{script}}}"


# KaTeX and MathJax know \lt and \gt, but LaTeX does not.
_LATEX_SPELLINGS = {",": ", ", "|": r" \mid ", r"\lt": " < ", r"\gt": " > "}


def to_latex(marks: Name, parts: Sequence[str] = ()) -> str:
    return _to_latex(marks, tuple(parts))


@lru_cache(maxsize=4096)
def _to_latex(marks: Name, parts: tuple[str, ...]) -> str:
    texts = []
    for head, inner in marks:
        if inner is None:
            texts.append(part(head, parts) or _LATEX_SPELLINGS.get(head, head))
        elif head == VERBATIM:
            texts.append(_verbatim(inner[0].head))
        elif head in ("_", "^"):
            texts.append(head + braced(to_latex(inner, parts).replace(", ", ",")))
        else:
            texts.append(f"{head}{{{to_latex(inner, parts)}}}")
    return join(texts)


def part(head: str, parts: Sequence[str]) -> str | None:
    """What a placeholder such as #1 stands for."""
    if not head.startswith("#"):
        return None
    return parts[int(head[1]) - 1] if int(head[1]) <= len(parts) else r"\cdot"


# Spelled so that Markdown, HTML and TeX all leave them alone.
_ESCAPES = {
    **{sign: "\\" + sign for sign in "%&#_{}$"},
    "\\": r"\backslash ",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "<": "{<}",
    ">": "{>}",
    "-": r"\text{-}",
    "'": r"\text{'}",
    "`": r"\text{'}",
    '"': r"\text{''}",
}


def _verbatim(text: str) -> str:
    def spell(character: str) -> str:
        if character.isspace():
            return r"\ "
        if character in glyphs.COMMANDS:
            return glyphs.COMMANDS[character] + " "
        if not " " < character <= "~":
            return f"[U{ord(character):04X}]"
        return _ESCAPES.get(character, character)

    return rf"\mathrm{{{''.join(map(spell, text))}}}"


_SPELLED = {"-": "−", ",": ", ", r"\_": "_", r"\!": "", **dict.fromkeys((r"\,", r"\;", r"\ "), " ")}


def plain_script(sign: str, text: str) -> str:
    table = glyphs.SUBSCRIPTS if sign == "_" else glyphs.SUPERSCRIPTS
    text = text.replace(", ", ",")
    if all(character in table for character in text):
        return "".join(table[character] for character in text)
    return sign + (text if len(text) == 1 or (sign == "_" and text.isalnum()) else f"({text})")


def to_plain(marks: Name, parts: Sequence[str] = ()) -> str:
    texts = []
    for head, inner in marks:
        if inner is None:
            known = part(head, parts) or head
            glyph = glyphs.GLYPHS.get(known) or _BRACKETS.get(known)
            texts.append(glyph or _SPELLED.get(known, known.lstrip("\\")))
        elif head == VERBATIM:
            texts.append("".join(c if c.isprintable() else " " for c in inner[0].head))
        elif head in ("_", "^"):
            texts.append(plain_script(head, to_plain(inner, parts)))
        else:
            text = to_plain(inner, parts)
            texts.append(text[0] + glyphs.ACCENTS.get(head, "") + text[1:])
    return unicodedata.normalize("NFC", "".join(texts))
