"""Whether a sentence supposes, asserts or only mentions each piece of its maths, and how far."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from derivations.checker.reading.prose import phrases
from derivations.checker.reading.prose.sentences import Frame, Reach, Sentence

Mood = Literal["let", "where", "if", "since", "plain", "claim", "aside", "denial"]
"""`plain` is a main clause with no opener, and `claim` one that is concluded or to be shown."""

_STARTS_A_CLAUSE = re.compile(
    r"(?:^\W*(?:\d+\) )?|[,;:(] ?|\b(?:and|but|that|then|now|so|thus|hence|while|because|since) )$"
)
_AFTER_A_DISPLAY = re.compile(r"¶[ ,(]*$")
_LIST_GOES_ON = re.compile(r", (?:§, )*(?:and §,|§ and §,|§,? (?=then|we))|, (?:then )?let ")
_ORDER = r"[<>]|\\[lgn]eq?(?![a-z])"
_FURTHEST_THEN = 3


@dataclass(frozen=True)
class Clause:
    """How the sentence means the maths at one place."""

    mood: Mood
    first: int
    """The number of the first block for which it holds."""
    reach: Reach
    nearby: Reach
    """A shorter reach, for the value of an example: up to the end of the thought."""
    section: int
    looks_back: bool
    """It comes just after a display, and leads to no other."""
    naming: Reach | None = None
    """A longer reach, for a new name that "substituting" or "setting" brings in."""


def clauses(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, dict[int, Clause]]]:
    """Each sentence, with the clause of each piece of inline maths in it."""
    conditions = Counter[Frame](
        each.frame
        for each in sentences
        if each.kind in phrases.THEOREMS
        for _ in re.findall(r"\b(?:if|when|whenever|iff)\b", each.text)
    )
    for number, sentence in enumerate(sentences):
        if sentence.maths:
            around = sentences[number + 1 : number + 1 + _FURTHEST_THEN]
            before = sentences[number - 1] if number else None
            is_premise = sentence.kind in phrases.THEOREMS and conditions[sentence.frame] == 1
            yield sentence, _Clauses(sentence, before, around, is_premise).found


def _last_block(sentence: Sentence, after: Sequence[Sentence], *, up_to_a_display: bool) -> int:
    last = sentence.block_after(len(sentence.text)) - 1
    for each in after:
        is_waiting = up_to_a_display and last < sentence.first
        is_next = not each.is_new_paragraph or each.text.startswith(" ¶")
        goes_on = phrases.GOES_ON.match(each.text) or (is_waiting and is_next)
        turns = any(kind in ("turn", "if") for _, kind in phrases.OPENERS.found_in(each.text)[:1])
        if not goes_on or turns or each.reach is not sentence.reach:
            break
        last = each.block_after(len(each.text)) - 1
    return last


class _Clauses:
    """One pass over the openers, the commas and the maths of a sentence."""

    def __init__(
        self,
        sentence: Sentence,
        before: Sentence | None,
        after: Sequence[Sentence],
        is_premise: bool,
    ) -> None:
        self.sentence, self.text, self.is_premise = sentence, sentence.text, is_premise
        self.found: dict[int, Clause] = {}
        self._before = before if before and before.reach is sentence.reach else None
        self._is_after_a_display = bool(self._before and self._before.text.endswith("¶ "))
        self._last = _last_block(sentence, after, up_to_a_display=False)
        self._nearby = Reach(_last_block(sentence, after, up_to_a_display=True))
        self._plain: Mood = "claim" if sentence.kind in phrases.THEOREMS else "plain"
        self._mood: Mood = self._plain
        self._veto: Mood | None = None
        self._ends_at_a_comma = False
        self._explains: int | None = None
        """The display that a "where" comes straight after."""
        self._condition: Reach | None = None
        self._naming: Reach | None = None
        self._reach = sentence.reach
        is_exercise = sentence.kind in phrases.EXERCISES
        if is_exercise or self.text.endswith("?") or phrases.UNDECIDED.search(self.text):
            self._veto = "aside"
        openers = {
            found.start(): (found[0], kind) for found, kind in phrases.OPENERS.found_in(self.text)
        }
        marks = [found.start() for found in re.finditer("[,;§¶]", self.text)]
        for at in sorted([*openers, *marks]):
            if at in openers:
                self._open(at, *openers[at])
            else:
                self._mark(at)

    def _mark(self, at: int) -> None:
        if at in self.sentence.maths:
            first = self.sentence.block_after(at) if self._explains is None else self._explains
            nearby = self._reach if self._reach is not self.sentence.reach else self._nearby
            mood, section = self._veto or self._mood, self.sentence.section
            looks_back = (
                self._is_after_a_display or at > min(self.sentence.displays, default=at)
            ) and at > max(self.sentence.displays, default=-1)
            self.found[at] = Clause(
                mood, first, self._reach, nearby, section, looks_back, self._naming
            )
        elif self.text[at] == "¶":
            self._explains = None
        elif self.text[at] == ";":
            self._open(at, ";", "turn")
        elif self._ends_at_a_comma and not _LIST_GOES_ON.match(self.text, at):
            self._enter("claim" if self._condition or self._mood == "since" else self._plain)

    def _enter(
        self, mood: Mood, reach: Reach | None = None, *, ends_at_a_comma: bool = False
    ) -> None:
        self._mood, self._ends_at_a_comma, self._naming = mood, ends_at_a_comma, None
        self._reach = reach or self._condition or self.sentence.reach

    def _open(self, at: int, word: str, kind: phrases.Opener) -> None:
        before = self.text[:at] if at <= 12 else "cut" + self.text[at - 12 : at]
        follows_a_display = bool(_AFTER_A_DISPLAY.search(before))
        starts_a_clause = bool(_STARTS_A_CLAUSE.search(before))
        if kind in ("where", "with") and (follows_a_display or (word == "here" and not at)):
            self._explain(at)
            return
        if kind not in ("where", "with", "if"):
            self._explains = None
        match kind:
            case "denial":
                self._veto = "denial"
            case "aside" | "goal":
                self._veto = self._veto or "aside"
            case "turn":
                self._end_condition(at)
                self._enter("claim")
            case "picking":
                self._enter("aside", ends_at_a_comma=True)
            case "claim":
                self._enter("claim")
            case "let" | "supposing":
                self._enter("let", ends_at_a_comma=kind == "supposing")
            case "since":
                self._enter("since", self._condition or Reach(self._last), ends_at_a_comma=True)
            case "if":
                self._if(at, word, starts_a_clause and not follows_a_display)
            case "with" if starts_a_clause and self._mood == self._plain:
                self._enter("where", ends_at_a_comma=True)
            case "where" if self._follows_a_relation(at):
                self._enter("aside", ends_at_a_comma=True)
            case "where" if self._mood in ("plain", "claim"):
                # "The points where x > 0" are only some of them.
                self._enter("where" if starts_a_clause or before.endswith("§ ") else "aside")

    def _follows_a_relation(self, at: int) -> bool:
        """In "f(x) = 1 where x > 0", with no comma, the bound says where."""
        first, second = (self.sentence.maths.get(k) for k in (at - 2, at + len("where ")))
        return bool(first and second and "=" in first.text and re.search(_ORDER, second.text))

    def _explain(self, at: int) -> None:
        earlier = [k for place, k in self.sentence.displays.items() if place < at]
        if self._before and self._is_after_a_display and not earlier:
            earlier = [*self._before.displays.values()]
        self._explains = earlier[-1] if earlier else None
        self._enter("where")

    def _if(self, at: int, word: str, comes_first: bool) -> None:
        if not comes_first:
            # It limits what came before it. As a preposition, it leaves a supposition standing.
            if word not in ("for", "under") or self._mood not in ("let", "where", "if"):
                self._enter("aside", ends_at_a_comma=True)
            return
        self._end_condition(at)
        self._explains = None
        if self.is_premise and word.startswith(("if", "when")):
            self._enter("let", ends_at_a_comma=True)
            return
        end = self.text.find(",", at) % (len(self.text) + 1)
        inside = [each.text for place, each in self.sentence.maths.items() if at < place < end]
        reach = Reach(self._last)
        if word != "for" or any(re.search(f"=|{_ORDER}", each) for each in inside):
            self._condition = reach
        self._enter("if", reach, ends_at_a_comma=True)
        self._naming = (
            self.sentence.reach if re.search(r"ting$|we (?:set|let|define)", word) else None
        )

    def _end_condition(self, at: int) -> None:
        for clause in self.found.values():
            if clause.reach is not self.sentence.reach and clause.reach.last is not None:
                clause.reach.last = min(clause.reach.last, self.sentence.block_after(at) - 1)
        self._condition = None
