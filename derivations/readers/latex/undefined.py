"""Commands that a page uses and does not define, but that nearly all authors define alike."""

from __future__ import annotations

from string import ascii_uppercase
from typing import NamedTuple

from derivations.readers.latex import vocabulary as v
from derivations.terms.lexer import Lexeme


class UsualMeaning(NamedTuple):
    words: str
    """What a proof lists."""
    latex: str
    brackets: tuple[str, ...] = ()
    """What it sets round an argument in braces."""


GUESSED = r"\guessed"
_SQUARE = ("[", "]")
USUAL_MEANINGS = {
    f"\\{name}": meaning
    for names, meaning in {
        "E EE Ex expect Expect": UsualMeaning("the mean", r"\mathbb E", _SQUARE),
        "Var VAR var": UsualMeaning("the variance", "Var", _SQUARE),
        "Cov COV cov": UsualMeaning("the covariance", "Cov", _SQUARE),
        "Cor COR cor Corr corr": UsualMeaning("the correlation", "Corr", _SQUARE),
        "P PP Prob prob pr": UsualMeaning("a probability", r"\Pr", ("(", ")")),
        "logit": UsualMeaning("the logit", "logit", ("(", ")")),
        "mat vect": UsualMeaning("bold type", r"\mathbf", ("{", "}")),
        "abs": UsualMeaning("the absolute value", "", (r"\lvert", r"\rvert")),
        "norm": UsualMeaning("the norm", "", (r"\lVert", r"\rVert")),
        "RR": UsualMeaning("the set of real numbers", r"\mathbb R"),
    }.items()
    for name in names.split()
}
_GREEK = "alpha beta gamma delta epsilon theta lambda mu pi phi psi omega Lambda Sigma Omega Theta"
USUAL_MEANINGS |= {
    f"\\{prefix}{name}": UsualMeaning("a bold letter", rf"\mathbf {backslash}{name}")
    for prefix, backslash, names in (
        ("", "", "XYxyz"),
        ("b", "", f"{ascii_uppercase}uvwxyz"),
        ("b", "\\", _GREEK.split()),
    )
    for name in names
}


def with_usual_meanings(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Each such command as a mark that it is guessed, and then its meaning."""
    texts = [lexeme.text for lexeme in lexemes]
    if USUAL_MEANINGS.keys().isdisjoint(texts):
        return lexemes
    ends, found = ends_of_groups(texts), list[Lexeme]()
    texts += ["", "", ""]
    for k, lexeme in enumerate(lexemes):
        found.append(lexeme._replace(text=texts[k]))
        if meaning := USUAL_MEANINGS.get(texts[k]):
            start = k + 1
            if texts[start] == "_" and meaning.latex:
                start = ends.get(start + 1, start + 1) + 1
            if not _is_usual(meaning, texts, start, ends):
                continue
            if texts[start] == "{" and meaning.brackets:
                texts[start], texts[ends[start]] = meaning.brackets
            spelt = [GUESSED + lexeme.text, *meaning.latex.split()]
            found[-1:] = [lexeme._replace(text=text) for text in spelt]
    return found


def ends_of_groups(texts: list[str]) -> dict[int, int]:
    """Where each brace or square bracket is closed."""
    ends: dict[int, int] = {}
    opened: dict[str, list[int]] = {"{": [], "[": []}
    for k, text in enumerate(texts):
        if text in opened:
            opened[text].append(k)
        elif text in ("}", "]") and (starts := opened["{" if text == "}" else "["]):
            ends[starts.pop()] = k
    return ends


def _is_usual(meaning: UsualMeaning, texts: list[str], start: int, ends: dict[int, int]) -> bool:
    """Not with two arguments, nor where it matters whether it takes one."""
    if not meaning.brackets:
        # Before another operand, `\x` may be short for `\times`.
        return texts[start - 1] != r"\x" or not texts[start].lstrip("\\").isalnum()
    after = texts[ends[start] + 1] if start in ends else ""
    is_an_operator = meaning.brackets[0] in v.GROUPING
    if after == "{" and is_an_operator:
        return False
    if texts[start] == "{":
        is_bracketed = texts[start + 1] in (*v.GROUPING, *v.SIZED)
        is_unclear = is_an_operator and is_bracketed and after in ("^", "_", "'")
        return start in ends and not is_unclear
    is_bare_mean = meaning.latex == r"\mathbb E" and v.kind(texts[start]) == "LETTER"
    return is_bare_mean or (is_an_operator and texts[start] in (*v.GROUPING, *v.SIZED))
