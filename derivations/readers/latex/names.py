"""Names as they are written: a letter or word, its accents and font, and its scripts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from derivations.printing import glyphs
from derivations.printing.spelling import spelled
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.nodes import PRIME, Node, Run, spell, split, walk

BOLD = r"\mathbf"
BAR_OVER_ALL = r"\overline"
WHOLE_AXIS = (":", r"\cdot", "*", r"\bullet", ".")
Scripts = tuple[tuple[str, Run], ...]


class Base(NamedTuple):
    """A name without its scripts. `\\hat{\\bm y}` and `\\mathbf{\\hat y}` have the same one."""

    text: str
    marks: tuple[str, ...] = ()
    """Fonts first, then accents from the inside out."""

    @property
    def is_word(self) -> bool:
        return len(self.text) > 1 and self.text[0] != "\\" and BAR_OVER_ALL not in self.marks

    @property
    def is_plain(self) -> bool:
        """A lower-case letter with nothing on it, which is a scalar unless the page says more."""
        return not self.marks and not self.is_word and self.text.lstrip("\\")[0].islower()

    @property
    def is_capital(self) -> bool:
        return not self.is_word and self.text.lstrip("\\")[0].isupper()

    def without(self, mark: str) -> Base:
        if mark not in self.marks:
            return self
        return Base(self.text, tuple(own for own in self.marks if own != mark))

    def bold(self) -> Base:
        return Base(self.text, (BOLD, *self.without(BOLD).marks))

    def __str__(self) -> str:
        latex = rf"\mathrm{{{self.text}}}" if self.is_word else self.text
        for mark in self.marks:
            mark = r"\boldsymbol" if mark == BOLD and self.text in glyphs.LETTERS else mark
            latex = f"{mark}{{{latex}}}"
        return latex


class Name(NamedTuple):
    base: Base
    scripts: Scripts = ()
    """A subscript comes first."""

    def script(self, sign: str) -> Run | None:
        for own, run in self.scripts:
            if own == sign:
                return run
        return None

    def readings(self) -> list[tuple[Name, Scripts]]:
        """Each part that may be a name, longest first, with the scripts that are left."""
        if not self.scripts:
            return [(self, ())]
        if len(self.scripts) == 1:
            return [(self, ()), (Name(self.base), self.scripts)]
        first = self.scripts[: 2 if self.scripts[0][0] == "_" else 1]
        choices = dict.fromkeys([first, first[:1], first[1:], ()])
        return [(Name(self.base, taken), _less(self.scripts, taken)) for taken in choices]

    def squared(self) -> Name:
        return Name(self.base, (*self.scripts, ("^", (Node("NUMBER", "2"),))))

    def __str__(self) -> str:
        return _written(self)


@lru_cache(maxsize=4096)
def _written(name: Name) -> str:
    shown = spell((Node("OTHER", "x", scripts=name.scripts),))[1:]
    return spelled(f"{name.base}{shown}")


def _less(scripts: Scripts, taken: Scripts) -> Scripts:
    rest = list(scripts)
    for script in taken:
        rest.remove(script)
    return tuple(rest)


def name_of(node: Node) -> Name | None:
    if node.named is ...:
        node.named = _name_of(node) if node.kind in ("LETTER", "WORD", "ACCENT") else None
    return node.named  # type: ignore[no-any-return]


def _name_of(node: Node) -> Name | None:
    if node.kind == "LETTER" and not node.scripts:
        return Name(Base(node.text))
    marks: list[str] = []
    scripts = node.scripts
    while node.kind == "ACCENT" and (node.text in v.DECORATIONS or node.text == v.INCREMENT):
        marks.insert(0, node.text)
        inner = merge_words(node.arguments[0], str.isupper if node.text == r"\bar" else bool)
        # A bar over x² is the mean of the squares, and a bar over xy that of the products.
        if node.text == r"\bar" and inner and (inner[1:] or inner[0].script("^")):
            return Name(Base(spell(inner), (BAR_OVER_ALL, *marks[1:])), scripts)
        if len(inner) != 1:
            return None
        node = inner[0]
        scripts = node.scripts + scripts
    if node.kind not in ("LETTER", "WORD") and not (node.kind == "NUMBER" and marks):
        return None
    if node.kind == "WORD" and node.text.startswith("\\"):  # A command inside `\text`.
        return None
    accents = [mark for mark in marks if mark in glyphs.ACCENTS or mark == v.INCREMENT]
    fonts = sorted({*marks} - {*accents})
    worded = [
        (sign, merge_words(part, _is_a_label))
        for sign, run in scripts
        for part in _parts(sign, run)
    ]
    if [sign for sign, _ in worded[:3]] == ["^", "^", "_"]:
        worded[:3] = worded[2], *worded[:2]
    if [sign for sign, _ in worded[:2]] == ["^", "_"]:
        worded[:2] = worded[1], worded[0]
    return Name(Base(node.text, (*fonts, *accents)), tuple(worded))


def _is_a_label(letters: str) -> bool:
    """In a script, three letters are a word, unless they look like indices: ijk, abc."""
    are_indices = len(set(letters)) == len(letters) and set(letters) <= set("ijklmnst")
    are_indices &= len(set(letters) & set("ijkl")) > 1
    return (
        len(letters) > 2 and letters.isalpha() and not (are_indices or letters in ascii_lowercase)
    )


def _parts(sign: str, script: Run) -> list[Run]:
    """The superscripts of x^{(i)T} and x^{*2} are a label, and then what acts on the whole."""
    is_label = (
        script[:1] and (script[0].text in ("(", "[", "*", r"\star")) and not script[0].scripts
    )
    is_square = script[:1] and script[0].kind != "OPEN" and spell(script[1:]) == "2"
    if sign == "^" and is_label and (is_transpose(script[1:]) or is_square):
        return [script[:1], script[1:]]
    return [script]


def merge_words(run: Run, is_word: Callable[[str], bool]) -> Run:
    """Join letters that are typed in a row and spell a word, the longest first."""
    if not _may_hold_a_word(run):
        return run
    merged: list[Node] = []
    start = 0
    while start < len(run):
        end = start + 1
        while end < len(run) and _touch(run[end - 1], run[end]):
            end += 1
        while end > start + 1 and not is_word("".join(node.text for node in run[start:end])):
            end -= 1
        if end > start + 1:
            word = "".join(node.text for node in run[start:end])
            merged.append(replace(run[end - 1], kind="WORD", text=word, at=run[start].at))
        elif (word := with_digits(run[start : start + 3])) and is_word(word):
            merged.append(replace(run[end], kind="WORD", text=word, at=run[start].at))
            end += 1
        else:
            merged.append(run[start])
        start = end
    return tuple(merged)


def _may_hold_a_word(run: Run) -> bool:
    next_to_a_letter = -1
    for node in run:
        if node.at == next_to_a_letter and node.kind in ("LETTER", "NUMBER"):
            return True
        next_to_a_letter = node.at + 1 if node.kind == "LETTER" else -1
    return False


def with_digits(run: Run) -> str:
    """As in v2, which is one name. In n2^n and a2b the number is a factor."""
    if len(run) < 2 or run[0].kind != "LETTER" or run[0].scripts or len(run[0].text) > 1:
        return ""
    first, number, *rest = run
    is_last = not rest or rest[0].kind in ("SIGN", "TIMES", "MARK")
    is_joined = number.text.isdigit() and number.at == first.at + 1 and not number.scripts
    return first.text + number.text if is_joined and is_last else ""


def _touch(first: Node, second: Node) -> bool:
    is_next = second.at == first.at + 1 and not first.scripts
    return is_next and first.kind == second.kind == "LETTER" and len(first.text + second.text) == 2


def places(script: Run) -> list[Run]:
    """The subscripts in `ij`, `i,j` or `i+1`, or the one in `(i)`."""
    if len(script) == 1 and script[0].text in ("(", "[") and not script[0].scripts:
        script = script[0].arguments[0]
    if len(parts := split(script, ",")) > 1:
        return parts
    if all(node.kind in ("LETTER", "NUMBER") or node.text in WHOLE_AXIS for node in script):
        return [(node,) for node in script]
    return [script]


def index_places(sign: str, script: Run) -> list[Run]:
    """A superscript holds an index only in brackets."""
    bracketed = len(script) == 1 and script[0].text in ("(", "[")
    return places(script) if sign == "_" or bracketed else []


def brackets_of(script: Run) -> str:
    """x_{(i)} and x_i are two names, and so are x^{(i)} and x^{[i]}."""
    return script[0].text if len(script) == 1 and script[0].kind == "OPEN" else ""


def letter(run: Run) -> str | None:
    """The name of an index or size, if the run is just one."""
    if len(run) == 1 and run[0].kind == "LETTER" and not run[0].scripts:
        return run[0].text
    name = name_of(run[0]) if len(run) == 1 and run[0].kind == "LETTER" else None
    return str(name) if name and all(s == "_" or r == PRIME for s, r in name.scripts) else None


def is_transpose(script: Run) -> bool:
    if len(script) != 1 or script[0].scripts:
        return False
    return script[0].text in ("T", r"\top", "'") or spell(script) == r"\mathbf{T}"


def marks_an_estimate(script: Run) -> bool:
    return "".join(node.text for node in script) in v.ESTIMATE_MARKS


def mentions(run: Run, index: str) -> bool:
    """Whether the index stands in the run outside a sum that binds it."""
    bound = False
    for node in run:
        if node.text in (r"\sum", r"\prod"):
            # Without limits it binds whatever it finds.
            below = node.script("_")
            bound |= not below or any(own.text == index for own in split(below, "=", "!=")[0])
        elif node.text == "[" and split(node.script("_") or (), "=")[1:]:
            stacked = letter(split(node.script("_") or (), "=")[0])
            if not bound and stacked != index and mentions(node.arguments[0], index):
                return True
        elif not bound:
            inner = (*node.arguments, *(script for _, script in node.scripts))
            own = letter((node,)) if node.script("^") == PRIME else letter((node.bare,))
            if own == index or any(mentions(part, index) for part in inner):
                return True
    return False


def names_in(run: Run) -> list[Name]:
    return [name for inner in walk(run) for node in inner if (name := name_of(node))]
