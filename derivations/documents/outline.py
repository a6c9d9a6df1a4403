"""From steps to a page: the setting, the chains, the conditions and the results."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from derivations.algebra.signs import essential, is_evident
from derivations.documents.page import (
    Block,
    Display,
    Heading,
    Lead,
    Line,
    Maths,
    Page,
    Paragraph,
    Prose,
    Reference,
)
from derivations.documents.setting import Setting, listed
from derivations.printing import Notation
from derivations.record.derivation import Record
from derivations.record.steps import Result, Step, Wording
from derivations.terms import Property, Relation, Statement, Term, free_indices

_LEADS = {
    "defined": "Definition.",
    "given": "Assumption.",
    "cited": "Cited, not proved here.",
    "refuted": "Refuted.",
    "undecided": "Not proved.",
    "error": "Error.",
}


def outline(record: Record, notation: Notation | None = None) -> Page:
    writer = _Writer(record, notation)
    blocks: list[Block] = [
        Paragraph(writer.prose((text,)))
        for text in re.split(r"\n\s*\n", record.description)
        if text.strip()
    ]
    for section, group in groupby(record.steps, lambda step: step.section):
        if section:
            blocks.append(Heading(writer.setting.notation.text(section)))
        blocks += writer.section(list(group))
    if record.results and record.proved:
        blocks.append(Heading("Results" if len(record.results) > 1 else "Result"))
        blocks += map(writer.restated, record.results)
    return Page(
        record.name, writer.setting.notation.text(record.title or record.name), tuple(blocks)
    )


def excerpt(record: Record, label: str, notation: Notation | None = None) -> Page:
    """One step, or the result that it ends, and all that it needs."""
    writer, step = _Writer(record, notation), record[label]
    result = next((each for each in record.results if each.step is step), None)
    statement, needs = (
        (result.statement, result.conditions) if result else (step.statement, _needs(step))
    )
    for earlier in record.steps[: record.steps.index(step) + 1]:
        writer.setting.introduce(earlier.statement)
        writer.setting.define(earlier)
    directives = writer.setting.directives(step, needs)
    reason = writer.reason(step) if step.kind == "cited" else ()
    line = Line(writer.references[label], step.status, reason, *writer.sides(statement))
    blocks: list[Block] = [Display((line,), directives)]
    if needs:
        blocks.append(Paragraph(("provided that ", *writer.conditions(needs), ".")))
    return Page(record.name, "", tuple(blocks))


def _needs(step: Step) -> tuple[Statement, ...]:
    return essential((*step.verdict.hypotheses, *step.verdict.conditions)) if step.verdict else ()


def _is_equation(statement: Statement | None) -> bool:
    return isinstance(statement, Relation) and statement.sign == "="


def _mathematics(record: Record) -> Iterator[Term | Statement]:
    for step in record.steps:
        yield from (part for part in step.wording if not isinstance(part, str))
        if step.statement is not None:
            yield step.statement


class _Writer:
    def __init__(self, record: Record, notation: Notation | None) -> None:
        self.setting = Setting(list(_mathematics(record)), notation or Notation())
        self.references = {
            step.label: Reference(step.label, number) for number, step in enumerate(record.steps, 1)
        }
        self._steps = record.steps
        self._stated: set[Statement] = set()
        """The conditions that this section has stated, and the qualities that it has proved."""

    def section(self, steps: Sequence[Step]) -> Iterator[Block]:
        self._stated.clear()
        statements = [step.statement for step in steps]
        if words := self.setting.introduce(*statements):
            yield Paragraph(words)
        for chain in _chains(steps):
            if words := self.setting.introduce(*(step.statement for step in chain)):
                yield Paragraph(words)
            self.setting.define(chain[0])
            judged = chain[-1] if chain[0].kind == "definition" else chain[0]
            directives = self.setting.directives(judged, judged.in_force)
            yield Display(tuple(self._lines(chain)), directives)

    def _lines(self, chain: Sequence[Step]) -> Iterator[Line]:
        for step in chain:
            left, right = self.sides(step.statement)
            needs = _needs(step)
            known = {*self._stated, *step.in_force}
            new = [each for each in needs if not is_evident(each, known)]
            self._stated.update(new)
            if isinstance(step.statement, Property) and step.status == "proved":
                self._stated.add(step.statement)
            yield Line(
                self.references[step.label],
                step.status,
                self.reason(step),
                left if step is chain[0] else "",
                right,
                self._sentence(step, needs),
                self._sentence(step, new),
            )

    def restated(self, result: Result) -> Display:
        step = result.step
        if result.statement is None:
            return Display((Line(None, step.status, self.reason(step)),))
        self.setting.introduce(result.statement)
        source = "Cited in " if step.kind == "cited" else "By "
        proviso = self._proviso(step, result.conditions)
        reason = (source, self.references[step.label], *((", ", *proviso) if proviso else ()), ":")
        left, right = self.sides(result.statement)
        if step.continues and not _is_equation(step.statement):
            # The side before the last sign says why a bound holds, as in a = b² ≥ 0.
            before = self._steps[self._steps.index(step) - 1]
            self.setting.introduce(before.conclusion)
            right = f"{self.sides(before.conclusion)[1]} {self.sides(step.statement)[1]}"
        line = Line(None, step.status, reason, left, right)
        return Display((line,), self.setting.directives(step, result.conditions))

    def sides(self, statement: Statement | None) -> tuple[str, str]:
        if isinstance(statement, Relation):
            left, sign, right = self.setting.printer(statement).relation(statement)
            return left, f"{sign} {right}"
        return ("" if statement is None else self.setting.latex(statement)), ""

    def reason(self, step: Step) -> Prose:
        words = self.prose(step.wording)
        if step.failed and step.verdict is not None and step.verdict.message:
            words = (*words, f" ({step.verdict.message})")
        return (Lead(_LEADS[step.status]), " ", *words) if step.status in _LEADS else words

    def prose(self, wording: Wording) -> Prose:
        words: list[str | Maths | Lead | Reference] = []
        for part in wording:
            if isinstance(part, str):
                words += self.setting.words(part)
            elif isinstance(part, Property):
                words += [Maths(self.setting.latex(part.matrix)), f" is {part.quality}"]
            else:
                words.append(Maths(self.setting.latex(part)))
        return tuple(words)

    def conditions(self, statements: Iterable[Statement]) -> Prose:
        items = []
        for statement in dict.fromkeys(statements):
            indices = [self.prose((index,)) for index in free_indices(*statement.terms)]
            each = (" for each ", *listed(indices)) if indices else ()
            items.append((*self.prose((statement,)), *each))
        return listed(list(dict.fromkeys(items)))

    def _sentence(self, step: Step, needs: Sequence[Statement]) -> Prose:
        return ("This holds ", *self._proviso(step, needs), ".") if needs else ()

    def _proviso(self, step: Step, needs: Sequence[Statement]) -> Prose:
        """An assumed equation is long, so it goes by its number. The rest is written out."""
        numbered = {
            earlier.statement: self.references[earlier.label]
            for earlier in self._steps[: self._steps.index(step)]
            if earlier.kind == "assumption" and _is_equation(earlier.statement)
        }
        words: Prose = ()
        if assumed := [(numbered[each],) for each in needs if each in numbered]:
            words = ("assuming ", *listed(assumed))
        if others := [each for each in needs if each not in numbered]:
            words += (", provided that " if words else "provided that ", *self.conditions(others))
        return words


def _chains(steps: Sequence[Step]) -> list[list[Step]]:
    chains: list[list[Step]] = []
    for step in steps:
        if chains and _continues(chains[-1][-1], step):
            chains[-1].append(step)
        else:
            chains.append([step])
    return chains


def _continues(before: Step, step: Step) -> bool:
    """One display is checked under one set of hypotheses, and is given either whole or not."""
    return (
        step.continues
        and step.kind == "claim"
        and isinstance(before.statement, Relation)
        and isinstance(step.statement, Relation)
        and before.statement.right == step.statement.left
        and (
            before.kind == "definition"
            or (before.kind == "claim" and before.in_force == step.in_force)
        )
    )
