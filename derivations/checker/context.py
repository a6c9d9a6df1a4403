"""What the words round a display say of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from derivations.readers.latex.names import Base

EACH = "each"
ANYTHING, SUPPOSED = "anything", "what the prose supposed"

Cue = Literal[
    "solve", "assume", "define", "example", "general", "set to zero", "conclusion", "derived",
    "case", "goal", "rewritten", "condition", "update", "reasoned", "worked out", "situated",
]  # fmt: skip


@dataclass(frozen=True)
class Mentions:
    """What the prose has said of a name, as far as it bears on whether that is a constant."""

    unread: int | None = None
    """A line that says something of it that is not understood."""
    acts: int | None = None
    """Such a line with a verb of which the name is the subject."""
    changes: int | None = None
    """Such a line with a word of change in it."""
    beside: frozenset[tuple[str, int]] = frozenset()
    """Each letter that such a line shows in its sentence, or `EACH`, and the line."""
    made: int | None = None
    """A line on which it "is computed from" or "is tied to" something, with any such verb."""
    has_parts: int | None = None
    """A line that speaks of it together with vectors, coordinates or dimensions."""
    is_a_matrix: int | None = None
    """A line that calls it a Jacobian, or d by d."""
    picked: int | None = None
    """A line on which the data may choose it, as they do the index of the largest."""
    counted: int | None = None
    """A line that calls it the number of something that chance may settle, such as claims."""
    of_a_law: int | None = None
    """A line that shows it beside the name of a law, or as a mean or a variance."""
    equations: frozenset[tuple[str, int]] = frozenset()
    """Each letter that stands with it in an inline equation that defines nothing, and the line."""
    is_fixed: bool = False
    is_given: bool = False
    """It is called data or a parameter, which no other parameter changes."""
    varied: int | None = None
    """A line that takes it for the variable: "as a function of", "terms that involve"."""
    unread_under: int | None = None
    """The section of the last line that is `unread`."""

    def then(self, later: Mentions) -> Mentions:
        return Mentions(
            self.unread or later.unread,
            self.acts or later.acts,
            self.changes or later.changes,
            self.beside | later.beside,
            self.made or later.made,
            self.has_parts or later.has_parts,
            self.is_a_matrix or later.is_a_matrix,
            self.picked or later.picked,
            self.counted or later.counted,
            self.of_a_law or later.of_a_law,
            self.equations | later.equations,
            later.is_fixed or (self.is_fixed and not later.made),
            self.is_given or later.is_given,
            self.varied or later.varied,
            self.unread_under if later.unread_under is None else later.unread_under,
        )


class Setting(NamedTuple):
    """The first word of each kind in a section, before a display or after it."""

    unusual: str = ""
    """One that is not ordinary."""
    of_chance: str = ""
    of_data: str = ""
    known: frozenset[str] = frozenset()
    """The usual letters of what it calls known without showing it, as in "with known variance"."""


class Caveat(NamedTuple):
    """A sentence, by its number, with the words of it that are not known to be harmless."""

    sentence: int
    words: tuple[str, ...]


Waived = Literal[
    "negative", "any value", "singular", "no size", "zero", "empty", "divergent", "convergent",
    "rough",
]  # fmt: skip


class Waiver(NamedTuple):
    """Words that let in a case which a condition of a proof may leave out."""

    kind: Waived
    words: str
    letters: frozenset[str]
    """Those that it is about. With none, it may be about any."""


@dataclass(frozen=True)
class Cautions:
    """What the prose has said, up to a display, that is not read and may matter."""

    sentence: int = 0
    """The number of the display's own."""
    lead_in: str = ""
    """Its words since the display before."""
    unnamed: str = ""
    """The clauses since that display which are about something that they do not name."""
    strange: tuple[str, ...] = ()
    """The words of the lead-in that are not ordinary."""
    case: str = ""
    """Those such as "in the second model" with which it starts."""
    limit: str = ""
    """The first words of a phrase round the display that may say where it holds."""
    situation: str = ""
    """One of them, such as "given", that may make its means conditional."""
    unplain: str = ""
    """The first word of the page that may say something of values, with no name to tie it to."""
    is_wordy: bool = False
    """Whether any word at all may."""
    rivals: frozenset[str] = frozenset()
    """The words of its heading that name one of several models, losses or estimators."""
    turns: Mapping[str, Caveat] = field(default_factory=dict)
    """The last "no longer", "but" or "correlated", by what it may take back: `ANYTHING`, what is
    `SUPPOSED`, or the hypotheses that fit a pattern."""
    of_names: Mapping[str, tuple[Caveat, ...]] = field(default_factory=dict)
    """By letter, what the last few sentences said of it."""
    signs: Mapping[str, str] = field(default_factory=dict)
    """A pattern for each sign that has a meaning of the page's own, with a word that says so."""
    waivers: tuple[Waiver, ...] = ()


class SupposedAt(NamedTuple):
    """Where the page supposed a hypothesis."""

    sentence: int
    letters: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    qualifier: str = ""
    """A word of that sentence which may limit it."""
    is_of_chance: bool = False


@dataclass(eq=False)
class DisplayContext:
    section: int = 0
    """How many headings come before it. That of a proof does not count."""
    cues: frozenset[Cue] = frozenset()
    """Of `assume`, `define`, `solve`, `conclusion` and `derived`, only the nearest before it.
    A `conclusion` is still to be shown. A `case` is supposed for one sentence, after an "if".
    A `goal` comes straight after "show that", and a `condition` holds only at some values.
    What is `reasoned` is drawn from something said before it, with "so" or "because".
    What is `worked out` is the result of a calculation, whatever its form. What is `situated`
    follows words that tell where or why it holds, such as "on the left of the kink"."""
    cited: tuple[str, ...] = ()
    """The labels that its sentence cites."""
    page_words: frozenset[str] = field(default=frozenset(), repr=False)
    tied: Mapping[Base, str] = field(default_factory=dict)
    """The names of which the prose says something that is not read, each with a clause that says
    where. It is filled in just before the display is judged."""
    mentions: Mapping[str, Mentions] = field(default_factory=dict)
    """By the key of each name. It is filled in at the same time."""
    setting: Setting = field(default_factory=Setting)
    cautions: Cautions = field(default_factory=Cautions)
    premises: Mapping[str, SupposedAt] = field(default_factory=dict)
    """The hypotheses of the prose, by their LaTeX."""
