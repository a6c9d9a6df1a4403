"""Plain text as LaTeX that prints it, runs nothing, and compiles under pdflatex."""

from __future__ import annotations

import re
import unicodedata

from derivations.printing import glyphs, names

_ESCAPES = {
    **{sign: "\\" + sign for sign in "%&#_{}$"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    '"': "''",
    **dict(zip("‘’“”–—", ("`", "'", "``", "''", "--", "---"), strict=True)),
    **{letter: rf"\{name}{{}}" for letter, name in zip("øØłŁ§¶", "oOlLSP", strict=True)},
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "…": r"\dots{}",
    "£": r"\pounds{}",
    "€": r"\texteuro{}",
    "©": r"\copyright{}",
    "°": r"$^\circ$",
    "½": "1/2",
    "¼": "1/4",
    "¾": "3/4",
    "⋅": r"$\cdot$",
    **{letter: rf"$\mathbb{{{name}}}$" for letter, name in zip("ℝℕℤℚℂ𝔼", "RNZQCE", strict=True)},
    "𝟏": r"$\mathbf{1}$",
    "𝟎": r"$\mathbf{0}$",
}
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)

_GREEK = "".join(glyphs.LETTERS.values())
_SCRIPTS = "".join([*glyphs.SUBSCRIPTS.values(), *glyphs.SUPERSCRIPTS.values()])
_ACCENTS = "".join(glyphs.ACCENTS.values())
# Such as XᵀX, β̂₁ or ŷ: a few letters, standing alone, of which one is plainly mathematics.
_FORMULA = re.compile(
    rf"(?<![^\W\d{_SCRIPTS}])(?![A-Za-z]{{3}})(?=[A-Za-z]*[{_GREEK}{_SCRIPTS}{_ACCENTS}])"
    rf"(?:[{_GREEK}{_SCRIPTS}{_ACCENTS}]|[A-Za-z](?![A-Za-z]{{2}}))++(?![^\W\d])(?![\u0300-\u036f])"
)


def latex_text(text: str) -> str:
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)
    text = re.sub(r'(?<![^ (\[])"(?=[^ ])', "“", text)
    for single in "ŷȳ":
        text = text.replace(single, unicodedata.normalize("NFD", single))
    pieces, done = [], 0
    for found in _FORMULA.finditer(text):
        pieces += [_words(text[done : found.start()]), f"${_formula(found[0])}$"]
        done = found.end()
    joined = "".join([*pieces, _words(text[done:])])
    return re.sub(r"(?<!\\)\$\$", " ", joined)


def _formula(text: str) -> str:
    atoms = re.findall(rf"[^{_SCRIPTS}][{_SCRIPTS}{_ACCENTS}]*|[{_SCRIPTS}]+", text)
    return names.join([_atom(atom) for atom in atoms])


def _atom(text: str) -> str:
    """A letter with its accents and scripts, or scripts alone."""
    if text[0] in _SCRIPTS:
        return "{}" + _atom("x" + text).removeprefix("x")
    return names.to_latex(names.parse(text))


def _words(text: str) -> str:
    runs = re.findall(rf"[{_SCRIPTS}]+|.", unicodedata.normalize("NFC", text))
    escaped = [_character(run) for run in runs]
    pieces, unknown = [], ""
    for run, known in zip([*runs, ""], [*escaped, ""], strict=True):
        if known is None:
            unknown += run
            continue
        pieces += [_foreign(unknown), known]
        unknown = ""
    return "".join(pieces)


def _character(run: str) -> str | None:
    if run in _ESCAPES:
        return _ESCAPES[run]
    if run.isascii():
        return run
    if run[0] in _SCRIPTS:
        return f"${_atom(run)}$"
    if run in glyphs.COMMANDS:
        return f"${glyphs.COMMANDS[run]}$"
    letter, *accents = list(unicodedata.normalize("NFD", run))
    if letter.isascii() and letter.isalpha() and all(each in _TEXT_ACCENTS for each in accents):
        for accent in accents:
            letter = rf"\{_TEXT_ACCENTS[accent]}{{{letter}}}"
        return letter
    return None


def _foreign(text: str) -> str:
    """Itself under XeTeX and LuaTeX. pdflatex has no font for it, and prints its code points."""
    points = r"\allowbreak".join(f"[U+{ord(character):04X}]" for character in text)
    return rf"\ifdefined\Umathchar {text}\else{points}\fi{{}}" if text else ""
