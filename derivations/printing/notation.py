"""A house style: other letters, another transpose sign, bold vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from derivations.printing import glyphs, names
from derivations.printing.names import Mark, Name
from derivations.terms.errors import DerivationsError
from derivations.terms.sizes import SCALAR, Shape
from derivations.terms.statements import Statement
from derivations.terms.tree import Call, Dimension, Index, Named, Symbol, Term, children

TRANSPOSE_SIGNS = {
    "top": r"^\top",
    "T": "^T",
    "mathrm": r"^{\mathrm{T}}",
    "mathsf": r"^{\mathsf{T}}",
    "intercal": r"^\intercal",
    "prime": "'",
}
_SPELLINGS = {r"\top": "top", r"\mathrm{T}": "mathrm", r"\mathsf{T}": "mathsf", "'": "prime"}


@dataclass(frozen=True)
class Notation:
    """How to print. A new letter also goes under accents and scripts: θ to β turns θ̂ into β̂."""

    rename: Mapping[str, str] = field(default_factory=dict)
    """Old names to new, each as LaTeX, as Unicode or spelled out (`theta`)."""
    transpose: str = "top"
    bold: bool = False
    """Whether vectors and matrices are bold."""

    def __post_init__(self) -> None:
        if self._transpose not in TRANSPOSE_SIGNS:
            choices = ", ".join(TRANSPOSE_SIGNS)
            raise DerivationsError(f"the transpose sign is one of {choices}, not {self.transpose}")
        for old, new in self.rename.items():
            if not old.strip() or not new.strip() or "#" in old + new:
                raise DerivationsError(f"cannot rename '{old}' to '{new}': give two names")

    @property
    def _transpose(self) -> str:
        return _SPELLINGS.get(self.transpose, self.transpose.removeprefix("\\"))

    @property
    def transpose_sign(self) -> str:
        return TRANSPOSE_SIGNS[self._transpose]

    def name(self, written: str, shape: Shape = SCALAR) -> Name:
        marks = names.parse(written)
        if self.rename:
            marks = self._renamed(marks)
        return names.bold(marks) if self.bold and shape != SCALAR else marks

    def _renamed(self, marks: Name) -> Name:
        table = {_spelled(old): _spelled(new) for old, new in self.rename.items()}
        table |= {names.parse(old): _spelled(new) for old, new in self.rename.items()}
        if marks in table:
            return table[marks]
        changed = names.rewrite(marks, lambda mark: table.get((mark,)))
        if names.has_double_script(changed):
            old = names.to_latex(marks)
            raise DerivationsError(f"the notation gives {old} two scripts: rename {old} as a whole")
        return changed

    def text(self, words: str) -> str:
        """Plain text, with its Greek letters renamed. A Latin letter there may be a word."""
        table = {names.to_plain(_spelled(old)): new for old, new in self.rename.items()}
        return "".join(
            names.to_plain(_spelled(table[c])) if c in table and not c.isascii() else c
            for c in words
        )

    def check(self, items: Iterable[Term | Statement]) -> None:
        """Refuse to print two different things alike."""
        if not self.rename and not self.bold:
            return
        seen: dict[Name, Name] = {}
        for written, shape in written_names(items):
            old = names.parse(written)
            for new in (self.name(written, shape), self.name(written)):
                if (other := seen.setdefault(new, old)) != old:
                    first, second, both = map(names.to_latex, (other, old, new))
                    raise DerivationsError(
                        f"the notation would print both {first} and {second} as {both}: "
                        f"rename the other one too"
                    )


def _spelled(name: str) -> Name:
    return (Mark("\\" + name),) if "\\" + name in glyphs.LETTERS else names.parse(name)


def shown_terms(items: Iterable[Term | Statement]) -> Iterator[Term]:
    """Each subterm that reaches the page: the parts of a name, and not its value."""
    pending = [term for item in items for term in sides(item)][::-1]
    seen: set[Term] = set()
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            yield term
            pending += reversed(_shown_parts(term))


def _shown_parts(term: Term) -> Sequence[Term]:
    if isinstance(term, Call):
        return [x for k, x in enumerate(term.arguments, 1) if f"#{k}" in term.function.name]
    return term.parts if isinstance(term, Named) else children(term)


def sides(item: Term | Statement) -> tuple[Term, ...]:
    return (item,) if isinstance(item, Term) else item.terms


def written_names(items: Iterable[Term | Statement]) -> Iterator[tuple[str, Shape]]:
    """The names of symbols, definitions, sizes and free indices."""
    items = list(items)
    free = frozenset().union(*(item.free for item in items))
    for term in shown_terms(items):
        sizes = (term.first, term.last) if isinstance(term, Index) else term.shape
        if sizes != SCALAR:
            yield from ((name, SCALAR) for size in sizes for name, _ in size.parts)
        if isinstance(term, Named):
            yield term.label, term.shape
        elif isinstance(term, Call):
            yield term.function.name, term.shape
        elif isinstance(term, Symbol | Dimension) or (isinstance(term, Index) and term in free):
            yield term.name, term.shape
