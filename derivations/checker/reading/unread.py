"""What a page says that was not read, and on which its later steps may rest."""

from __future__ import annotations

from dataclasses import dataclass, field

from derivations.checker.blocks import Position
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex.names import Base, Name, names_in
from derivations.readers.latex.scope import NameScope


@dataclass
class UnreadParts:
    """From the start of the page, or the last `reset`."""

    given: Position | None = None
    """A hypothesis, on which any later step may rest."""
    condition: Position | None = None
    """An equation that may set a derivative to zero."""
    meanings: dict[Name, str] = field(default_factory=dict)
    """Undeclared names that the page gives a meaning, each with a clause that says where."""
    ties: dict[Base, str] = field(default_factory=dict)
    """The names in the section's relations that no step can rest on, each with such a clause."""
    _causes: dict[Name, tuple[int, str]] = field(default_factory=dict)

    def tie(self, step: PageStep) -> None:
        for name in (name for side in step.readable_sides for name in names_in(side)):
            self.ties.setdefault(name.base, f"may be tied by line {step.position.line}")

    def add(self, step: PageStep) -> None:
        # A law at the end of a chain is a result, and says nothing of the symbols in it.
        if step.sign != r"\sim" or step.number == 0:
            self.tie(step)
        if step.formula.mark == "given":
            self.given = self.given or step.position
        elif step.has_zero_side:
            self.condition = self.condition or step.position
        if step.head:
            why = f"gets its meaning on line {step.position.line}, which is not read"
            # `y = f(x) + noise` leaves y free, and ties only the noise.
            for name in step.noise or [step.head.name]:
                self.add_meaning(name, why)

    def add_meaning(self, name: Name, why: str) -> None:
        self.meanings[name] = self.meanings[Name(name.base)] = why

    def root_cause(self, scope: NameScope, step: PageStep, message: str) -> str:
        """The message for an unread step. A name whose definition is unread needs that mended."""
        for name, (line, cause) in self._causes.items():
            if message.startswith((f"`{name}`", f"`{name}(")) and not any(scope.matching(name)):
                return f"`{name}` gets its meaning on line {line}, which is unread: {cause}"
        if step.head and not message.startswith(f"`{step.head.name}"):
            self._causes.setdefault(step.head.name, (step.position.line, message))
        return message
