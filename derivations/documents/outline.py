"""From a record to a document: the setting, the chains, the conditions and the results."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from derivations.algebra.conditions import essential, goes_without_saying
from derivations.algebra.tidying import tidy
from derivations.documents import model
from derivations.documents.declarations import MOMENTS_EXIST, Declarations, is_finite_moment, listed
from derivations.documents.model import DisplayLine, Document, Maths, Paragraph, Prose
from derivations.printing import Notation
from derivations.record.derivation import Record
from derivations.record.steps import Result, Step, Wording
from derivations.terms import (
    Index,
    Named,
    Property,
    Relation,
    Statement,
    Symbol,
    Term,
    Transpose,
    free_indices,
)

_LEADS = {
    "defined": "Definition.",
    "given": "Assumption.",
    "cited": "Cited, not proved here.",
    "refuted": "Refuted.",
    "undecided": "Not proved.",
    "error": "Error.",
}


def outline(record: Record, notation: Notation | None = None) -> Document:
    outliner = _Outliner(record, notation)
    opening = record.openings.get(record.description, record.description)
    blocks: list[model.Block] = [
        Paragraph(outliner.prose((text,))) for text in re.split(r"\n\s*\n", opening) if text.strip()
    ]
    if not record.is_summed_up and (pointer := outliner.pointer(record.results)):
        last = blocks.pop() if blocks else None
        blocks.append(
            Paragraph((*last.words, " ", *pointer) if type(last) is Paragraph else pointer)
        )
    for section, group in groupby(record.shown_steps, lambda step: step.section):
        steps = list(group)
        # One cited sentence needs no heading that no author chose.
        is_remark = not record.is_summed_up and [step.statement for step in steps] == [None]
        if section and not is_remark:
            blocks.append(model.Heading(outliner.declared.notation.text(section)))
        blocks += outliner.section(steps)
    if record.is_summed_up and record.results and record.proved:
        blocks.append(model.Heading("Results" if len(record.results) > 1 else "Result"))
        # A fact that was cited in words just above is not said twice.
        said = [step for step in record.shown_steps[-1:] if step.statement is None]
        blocks += (
            outliner.restated(r)
            for r in record.results
            if r.step not in said or not record.results[1:]
        )
    title = outliner.declared.notation.text(record.title or record.name)
    unprinted = [step.label for step in record.steps if step not in record.shown_steps]
    words = outliner.prose((record.title or record.name,))
    return Document(record.name, title, blocks, unprinted=unprinted, title_words=words)


def excerpt(record: Record, label: str, notation: Notation | None = None) -> Document:
    """One step, or the result that it ends, and all that it needs."""
    outliner, step = _Outliner(record, notation), record[label]
    result = next((each for each in record.results if each.step is step), None)
    statement, needs = (
        (result.statement, result.conditions) if result else (step.statement, _needs(step))
    )
    for earlier in record.steps[: record.steps.index(step) + 1]:
        outliner.declared.introduce(earlier.statement)
        outliner.declared.define(earlier)
    directives = outliner.declared.directives(step, needs)
    reason = outliner.reason(step) if step.kind == "cited" else ()
    left, right = outliner.sides(statement)
    line = DisplayLine(outliner.references[label], step.status, reason, left, right, is_named=True)
    blocks: list[model.Block] = [model.Display((line,), directives)]
    if needs:
        blocks.append(Paragraph(("provided that ", *outliner.conditions(needs), ".")))
    return Document(record.name, "", blocks)


def _needs(step: Step) -> tuple[Statement, ...]:
    return essential((*step.verdict.hypotheses, *step.verdict.conditions)) if step.verdict else ()


def _is_equation(statement: Statement | None) -> bool:
    return isinstance(statement, Relation) and statement.sign == "="


def _gap(relation: Relation) -> Term:
    left, right = relation.terms
    return tidy(left - right) if left.shape == right.shape else left


def _is_function(name: Term) -> bool:
    return isinstance(name, Named) and not all(isinstance(part, Index) for part in name.parts)


def _mathematics(record: Record) -> Iterator[Term | Statement]:
    for step in record.shown_steps:
        yield from (part for part in step.wording if not isinstance(part, str))
        if step.statement is not None:
            yield step.statement


class _Outliner:
    def __init__(self, record: Record, notation: Notation | None) -> None:
        self.declared = Declarations(list(_mathematics(record)), notation or Notation())
        self.references = {
            step.label: model.Reference(step.label, number)
            for number, step in enumerate(dict.fromkeys([*record.shown_steps, *record.steps]), 1)
        }
        self._steps = record.steps
        self._shown = set(record.shown_steps)
        self._loss = record.objective.loss if record.objective else None
        self._unknowns = record.objective.unknowns if record.objective else ()
        self._stated: set[Statement] = set()
        """The conditions that this section has stated, and the qualities that it has proved."""

    def pointer(self, results: Sequence[Result]) -> Prose:
        steps = {result.step for result in results if result.statement is not None}
        steps = {step for step in steps if not self._gives_a_multiplier(step)}
        found = [(self.references[step.label],) for step in self._steps if step in steps]
        start = "The results are " if found[1:] else "The result is "
        return (start, *listed(found), ".") if found else ()

    def _gives_a_multiplier(self, step: Step) -> bool:
        """That is only a means to the unknowns."""
        left = step.left if self._unknowns and _is_equation(step.conclusion) else None
        return isinstance(left, Symbol) and left not in self._unknowns

    def section(self, steps: Sequence[Step]) -> Iterator[model.Block]:
        self._stated.clear()
        statements = [step.statement for step in steps]
        if words := self.declared.introduce(*statements):
            yield Paragraph(words)
        for chain in _chains(steps):
            if words := self.declared.introduce(*(step.statement for step in chain)):
                yield Paragraph(words)
            self.declared.define(chain[0])
            judged = chain[-1] if chain[0].kind == "definition" else chain[0]
            directives = self.declared.directives(judged, judged.in_force)
            new = [each for step in chain for each in self._newly_needed(step)]
            proviso = self._proviso(chain[-1], new)
            display = model.Display(tuple(self._lines(chain)), directives, proviso)
            yield display if chain[1:] else self._with_words(display, chain[0])

    def _with_words(self, display: model.Display, step: Step) -> model.Display:
        """With the sentence in which an assumption or a definition can run."""
        statement, text, directives = step.statement, step.in_text, display.directives
        if step.kind not in ("assumption", "definition") or step.is_named:
            return display
        if not isinstance(statement, Relation | Property):
            return display
        formula: Term | Statement = statement
        if text:
            formula = statement if statement in text else step.left
            place = text.index(formula)
            display = replace(
                display, frame=(self.prose(text[:place]), self.prose(text[place + 1 :]))
            )
        if step.kind == "assumption":
            if _is_equation(statement) and not text:
                return display
            directives = (*directives[:-1], self.declared.assumption(statement))
        elif formula is statement and (step.left == self._loss or _is_function(step.left)):
            return display
        return replace(display, in_words=self.prose((formula,)), in_words_directives=directives)

    def _newly_needed(self, step: Step) -> list[Statement]:
        known = {*self._stated, *step.in_force}
        new = [each for each in _needs(step) if not self._follows(each, known, step)]
        if any(map(is_finite_moment, self._stated)):
            new = [each for each in new if not is_finite_moment(each)]
        self._stated.update(new)
        if isinstance(step.statement, Property) and step.status == "proved":
            self._stated.add(step.statement)
        return new

    def _follows(self, need: Statement, known: set[Statement], step: Step) -> bool:
        """Whether it is evident from these, or from what they have already proved."""
        if isinstance(need, Relation) and need.sign == "!=":
            gap = _gap(need)
            if any(isinstance(h, Relation) and h.sign == "<" and _gap(h) == gap for h in known):
                return True
        if isinstance(need, Property) and isinstance(need.matrix, Transpose):
            if goes_without_saying(Property(need.matrix.argument, need.quality), known):
                return True
        proved = [
            earlier.statement
            for earlier in self._steps[: self._steps.index(step)]
            if isinstance(earlier.statement, Property | Relation)
            and isinstance(earlier.statement, type(need))
            and earlier.status == "proved"
            # A quality is proved on the page. A bound too slight to print is proved off it.
            and (earlier in self._shown) == isinstance(need, Property)
            and not _is_equation(earlier.statement)
            and all(goes_without_saying(each, known) for each in _needs(earlier))
        ]
        return goes_without_saying(need, [*known, *proved])

    def _lines(self, chain: Sequence[Step]) -> Iterator[DisplayLine]:
        for step in chain:
            left, right = self.sides(step.statement)
            yield DisplayLine(
                self.references[step.label],
                step.status,
                self.reason(step),
                left if step is chain[0] else "",
                right,
                self._sentence(step, _needs(step)),
                step.is_named,
            )

    def restated(self, result: Result) -> model.Display:
        step = result.step
        if result.statement is None:
            return model.Display((DisplayLine(None, step.status, self.reason(step)),))
        self.declared.introduce(result.statement)
        source = "Cited in " if step.kind == "cited" else "By "
        needs = list(result.conditions)
        for need in reversed(result.conditions):
            if isinstance(need, Property) and self._follows(need, set(needs) - {need}, step):
                needs.remove(need)
        proviso = self._proviso(step, needs)
        reason = (source, self.references[step.label], *((", ", *proviso) if proviso else ()), ":")
        left, right = self.sides(result.statement)
        if step.continues and not _is_equation(step.statement):
            # The side before the last sign says why a bound holds, as in a = b² ≥ 0.
            before = self._steps[self._steps.index(step) - 1]
            self.declared.introduce(before.conclusion)
            right = f"{self.sides(before.conclusion)[1]} {self.sides(step.statement)[1]}"
        line = DisplayLine(None, step.status, reason, left, right)
        return model.Display((line,), self.declared.directives(step, result.conditions))

    def sides(self, statement: Statement | None) -> tuple[str, str]:
        if isinstance(statement, Relation):
            left, sign, right = self.declared.printer(statement).relation(statement)
            return left, f"{sign} {right}"
        return ("" if statement is None else self.declared.latex(statement)), ""

    def reason(self, step: Step) -> Prose:
        words = self.prose(step.wording)
        if step.failed and step.verdict is not None and step.verdict.message:
            words = (*words, f" ({step.verdict.message})")
        if step.status not in _LEADS or step.is_first_order:
            return words
        return (model.Lead(_LEADS[step.status]), " ", *words)

    def prose(self, wording: Wording) -> Prose:
        words: list[model.Word] = []
        for part in wording:
            if isinstance(part, str):
                words += self.declared.words(part)
            elif isinstance(part, Property):
                words += [Maths(self.declared.latex(part.matrix)), f" is {part.quality}"]
            else:
                # A formula that ends in words keeps no space after them.
                words.append(Maths(re.sub(r" \}$", "}", self.declared.latex(part))))
        return tuple(words)

    def conditions(self, statements: Iterable[Statement]) -> Prose:
        needs = list(dict.fromkeys(statements))
        written = (need for need in needs if not is_finite_moment(need))
        items: list[Prose] = []
        for indices, run in groupby(written, lambda need: free_indices(*need.terms)):
            own = list(dict.fromkeys(self.prose((need,)) for need in run))
            letters = listed([self.prose((index,)) for index in indices])
            items += [(*listed(own), " for each ", *letters)] if indices else own
        items += [(MOMENTS_EXIST,)] * any(map(is_finite_moment, needs))
        return listed(list(dict.fromkeys(items)))

    def _sentence(self, step: Step, needs: Sequence[Statement]) -> Prose:
        return ("This holds ", *self._proviso(step, needs), ".") if needs else ()

    def _proviso(self, step: Step, needs: Sequence[Statement]) -> Prose:
        """An assumed equation is long, so it goes by its number. The rest is written out."""
        numbered = {
            earlier.statement: earlier
            for earlier in self._steps[: self._steps.index(step)]
            if earlier.kind == "assumption" and _is_equation(earlier.statement)
            if earlier in self._shown
        }
        words: Prose = ()
        if given := [numbered[each] for each in needs if each in numbered]:
            start = "at a solution of " if all(s.is_first_order for s in given) else "assuming "
            words = (start, *listed([(self.references[each.label],) for each in given]))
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
