"""A page as sentences, which run on through its displays, each in its section."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.blocks import (
    Block,
    Boundary,
    Directive,
    DisplayMaths,
    Fault,
    Inline,
    LabelReference,
    PagePart,
    Prose,
)
from derivations.checker.context import Cue, DisplayContext
from derivations.checker.reading.prose import phrases

_LONGEST_SENTENCE = 1_500
_ENDS_WITH_A_STOP = re.compile(
    r"(?<!\\right)(?<!\.)\.(?:[\s}&]|\\[,;:! \\]|\\(?:end|label|tag)\{[^{}]*\}|\\q?quad)*$"
)
_AFTER_A_CONDITION = re.compile(
    r"(?:if|when|whenever|provided|given|assuming|supposing)\b.*, (?:the|its|their|an?|this) [^,]*$"
)
_LEAD_IN = re.compile(r"\W*([a-z]+)(?: [\d.]*\d| \([^()]*\))*\W? ?[:.]")


@dataclass(eq=False)
class Reach:
    """A stretch of the page for which something may be supposed."""

    last: int | None = None
    """The number of its last block, or None if it goes on to the end."""


@dataclass(eq=False)
class Frame:
    """A section, or a theorem or example with its proof."""

    kind: str
    level: int = 0
    whole: Reach = field(default_factory=Reach)
    argument: Reach = field(default_factory=Reach)
    """Up to the next "otherwise" or "in general"."""


@dataclass(eq=False)
class Sentence:
    text: str = ""
    """In lower case, with `§` for inline maths and `¶` for a display."""
    maths: dict[int, Inline] = field(default_factory=dict)
    displays: dict[int, int] = field(default_factory=dict)
    """By place in the text, the number of each display among the blocks."""
    cited: list[str] = field(default_factory=list)
    first: int = 0
    """The number of the first block that does not come before it."""
    section: int = 0
    kind: str = ""
    """That of the theorem, proof, example or exercise in which it stands."""
    is_new_paragraph: bool = False
    follows_a_heading: bool = False
    frame: Frame = field(default_factory=lambda: Frame(""))
    reach: Reach = field(default_factory=Reach)
    """For how long what it supposes stands."""

    def block_after(self, at: int) -> int:
        return max((k + 1 for place, k in self.displays.items() if place < at), default=self.first)


class Outline:
    """The blocks of a page, each display with its context, and the sentences round them."""

    def __init__(self, parts: Sequence[PagePart]) -> None:
        self.blocks: list[Block] = []
        self.sentences: list[Sentence] = []
        self.headings = [""]
        """The words of each section's own."""
        self._frames = [Frame("")]
        self._kind = ""
        self._section = 0
        self._open: Sentence | None = None
        self._is_new_paragraph = True
        self._item: int | None = None
        """How many sentences come before the item of a list that is open."""
        for part in parts:
            self._read(part)
        self._stop()
        said = " ".join(sentence.text for sentence in self.sentences)
        self.words = frozenset(re.findall("[a-z]+", said))
        for sentence in self.sentences:
            for number, context in _contexts(sentence, self.words):
                if isinstance(display := self.blocks[number], DisplayMaths):
                    self.blocks[number] = replace(display, context=context)

    def _read(self, part: PagePart) -> None:
        if isinstance(part, Prose):
            self._prose(part)
        elif isinstance(part, Boundary):
            self._stop()
            if part.opens:
                self._begin(part.kind)
            else:
                self._kind = "closed"
        elif isinstance(part, DisplayMaths) or (isinstance(part, Fault) and part.in_display):
            if self._open and self._open.text.endswith("¶ ") and len(self._open.displays) > 20:
                self._stop()
            sentence = self._sentence()
            sentence.displays[len(sentence.text) + 1] = len(self.blocks)
            sentence.text += " ¶ "
            self.blocks.append(part)
            if isinstance(part, Fault) or _ENDS_WITH_A_STOP.search(part.text[-200:]):
                self._stop()
        else:
            if isinstance(part, Directive) and part.text.strip() == "reset":
                self._stop()
                self._leave(0)
            self.blocks.append(part)

    def _prose(self, prose: Prose) -> None:
        start = prose.pieces[0].strip() if isinstance(prose.pieces[0], str) else ""
        follows_a_display = self._open is not None and self._open.text.endswith("¶ ")
        if prose.heading or not follows_a_display or re.match(r"\W*[A-Z]|\d", start):
            self._stop()
            self._is_new_paragraph = True
        if prose.in_list == "item" or (prose.in_list and self._item is not None):
            self._stop()
            self._end_item()
            self._item = len(self.sentences) if prose.in_list == "item" else None
        first_word = "".join(re.findall("[a-z]+", start.lower())[:1])
        lead_in = _LEAD_IN.match(start.lower())
        is_statement = first_word in phrases.STATEMENT_HEADS
        if prose.heading and first_word not in phrases.PROOFS:
            self._section += 1
            pieces = (x.lower().strip() if isinstance(x, str) else "§" for x in prose.pieces)
            self.headings.append(" ".join(filter(None, pieces)))
            outer = [k for k, each in enumerate(self._frames) if 0 < each.level < prose.heading]
            self._leave(max(outer, default=0) + 1)
            self._frames[0].argument.last = self._frames[0].whole.last = len(self.blocks) - 1
            self._frames[0] = Frame("")
            self._frames.append(Frame("", prose.heading))
            self._kind = ""
        if is_statement and (prose.heading or lead_in):
            self._begin(first_word)
        if prose.heading:
            return
        for number, piece in enumerate(prose.pieces):
            if isinstance(piece, str):
                skipped = lead_in.end() if lead_in and is_statement and not number else 0
                self._words(piece.lstrip()[skipped:] if skipped else piece)
            elif isinstance(piece, LabelReference):
                self._sentence().cited.append(piece.name)
                self._add("equation")
            else:
                self._inline(piece)

    def _end_item(self) -> None:
        """An item with a display supposes for itself. A bare list of assumptions goes on."""
        own = [] if self._item is None else self.sentences[self._item :]
        if any(each.displays for each in own) and phrases.SUPPOSES.search(own[0].text):
            last = len(self.blocks) - 1
            ended = {each.reach: Reach(last) for each in own if each.reach.last is None}
            for sentence in own:
                sentence.reach = ended.get(sentence.reach, sentence.reach)

    def _inline(self, inline: Inline) -> None:
        sentence = self._sentence()
        sentence.maths[len(sentence.text)] = inline
        sentence.text += "§"
        if _ENDS_WITH_A_STOP.search(inline.text[-200:]):
            self._stop()
        elif inline.text.endswith(",") and not inline.text.endswith(r"\,"):
            self._add(", ")

    def _words(self, words: str) -> None:
        words = re.sub(r"[§¶*_\[\]\"“”`]", "", words.lower().replace("’", "'"))
        words = phrases.ABBREVIATIONS.sub(lambda short: re.sub("[. ]", "", short[0]), words)
        for pattern, spelling in phrases.SPELLINGS.items():
            words = re.sub(pattern, spelling, words)
        for piece in re.split(r"([.?!](?![\w.]))", words):
            if piece in (".", "?", "!"):
                self._add(piece.strip(".!"))
                self._stop()
            else:
                self._add(piece)

    def _add(self, words: str) -> None:
        if self._open or words.strip():
            sentence = self._sentence()
            sentence.text += words.lstrip() if sentence.text[-1:] in ("", " ") else words
            if len(sentence.text) > _LONGEST_SENTENCE:
                # What follows is cut off from any "not" before it.
                self._stop()
                self._sentence().text = "not "

    def _sentence(self) -> Sentence:
        if self._open is None:
            if self._kind == "closed":
                self._begin("")
            self._open = Sentence(first=len(self.blocks), section=self._section, kind=self._kind)
            self._open.is_new_paragraph, self._is_new_paragraph = self._is_new_paragraph, False
        return self._open

    def _stop(self) -> None:
        if (sentence := self._open) is None:
            return
        frame = self._frames[-1]
        if turn := phrases.STARTS_AFRESH.search(sentence.text):
            frame.argument.last = sentence.block_after(turn.start()) - 1
            is_within = turn.start() > 0 and any(at < turn.start() for at in sentence.maths)
            sentence.reach = frame.argument if is_within else Reach()
            frame.argument = Reach() if is_within else sentence.reach
        else:
            sentence.reach = frame.whole if sentence.kind in phrases.THEOREMS else frame.argument
        sentence.frame = frame
        sentence.follows_a_heading = any(s.section != sentence.section for s in self.sentences[-1:])
        self.sentences.append(sentence)
        self._open = None

    def _begin(self, kind: str) -> None:
        """A proof stays in the frame of its theorem, and anything else ends that frame."""
        if kind not in phrases.PROOFS or not self._frames[-1].kind:
            self._leave(len(self._frames) - bool(self._frames[-1].kind))
            # What a definition or an assumption sets up is for the rest of the section.
            if kind not in ("", "definition", "assumption"):
                self._frames.append(Frame(kind))
        self._kind = kind

    def _leave(self, kept: int) -> None:
        for frame in self._frames[kept:]:
            frame.whole.last = frame.argument.last = len(self.blocks) - 1
        self._frames = self._frames[:kept] or [Frame("")]


def _contexts(sentence: Sentence, words: frozenset[str]) -> Iterator[tuple[int, DisplayContext]]:
    role: Cue | None = None
    start = 0
    for at, number in sentence.displays.items():
        before = sentence.text[start:at].strip()
        role = _role(sentence, before, at, role)
        cues = {cue for _, cue in phrases.SETTINGS.found_in(sentence.text[:at])}
        if sentence.frame.kind == "example" and "general" not in cues:
            cues.add("example")
        if phrases.A_SITUATION.match(sentence.text, 0, at) and "rewritten" not in cues:
            cues.add("situated")
        cues |= {role} if role else set()
        yield number, DisplayContext(sentence.section, frozenset(cues), (*sentence.cited,), words)
        start = at + 1


def _role(sentence: Sentence, before: str, at: int, earlier: Cue | None) -> Cue | None:
    """What the words since the last display make of the next."""
    matches = phrases.ROLES.found_in(before)
    found = [cue for _, cue in matches]
    role = found[-1] if found else earlier if before.strip(", ") in ("", "and", "ie") else None
    last = sentence.maths.get(len(sentence.text[:at].rstrip(": ")) - 1)
    # In "If x > 0, ¶" the display is what follows from the supposition.
    is_main_clause = before.endswith(",") or bool(last and re.search(r"[=<>]|\\[lgn]e", last.text))
    is_main_clause |= bool(found and _AFTER_A_CONDITION.match(before, matches[-1][0].start()))
    is_main_clause |= role == "case" and bool(found) and ", " in before[matches[-1][0].end() :]
    if role in ("assume", "case", "define", "solve") and found and is_main_clause:
        role = "derived"
    if sentence.kind in phrases.THEOREMS and role is None and before.startswith("consider"):
        role = None if is_main_clause else "assume"
    if "conclusion" in (*found, earlier) and role != "define":
        return "conclusion"
    if sentence.kind in phrases.THEOREMS and role in (None, "derived"):
        return "conclusion"
    return role
