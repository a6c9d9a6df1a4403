"""A derivation, and the moves that write one."""

from __future__ import annotations

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from derivations.algebra.calculus import by_chain_rule, derivative
from derivations.algebra.equations import collected, isolated
from derivations.algebra.moments import unused, written_in
from derivations.algebra.monomials import zero
from derivations.algebra.names import length, put, rewritten, unfolded
from derivations.algebra.simplifying import simplified, symmetrised
from derivations.authoring.ledger import Ledger, slug, solved_for
from derivations.printing import plain
from derivations.printing.spelling import spelled
from derivations.prover import Verdict, satisfiable
from derivations.record.steps import Step, StepError, Wording
from derivations.terms import (
    DerivationsError,
    Derivative,
    Index,
    Named,
    Relation,
    ShapeError,
    Sign,
    Statement,
    Symbol,
    Term,
    free_indices,
    free_symbols,
    relate,
    subterms,
)

Reason = str | Wording
BY_SYMMETRY = "Use the symmetry."

_collected: ContextVar[list[Derivation] | None] = ContextVar("collected", default=None)


class Derivation(Ledger):
    """Steps, each judged as it is written. A false one raises `StepError`."""

    def __init__(self, name: str, title: str = "", description: str = "") -> None:
        if not slug(name):
            raise DerivationsError(f"a derivation's name needs a Latin letter or a digit: {name!r}")
        super().__init__(slug(name), title or name, description)
        if (found := _collected.get()) is not None:
            found.append(self)

    def let(self, *declarations: object) -> None:
        r"""Make symbols known to LaTeX input: `X \in \mathbb{R}^{n \times p}`, or terms."""
        for declaration in declarations:
            self._context.declare(declaration)

    def define(
        self,
        name: str,
        value: object,
        reason: Reason = "",
        *,
        of: Sequence[Symbol | Index] = (),
        label: str | None = None,
    ) -> Named:
        """A name for a value. `of` lists its parameters, which stand at #1, #2 or in brackets."""
        text, term = spelled(name), self._context.term(value)
        parts = tuple(map(self._context.term, of))
        if loose := [i.name for i in free_indices(term) if i not in parts]:
            raise DerivationsError(f"{name} depends on the index {loose[0]}: list it in `of`")
        if parts and "#" not in text:
            text += f"({', '.join(f'#{k + 1}' for k in range(len(parts)))})"
        named = Named(text, term, parts)
        if self._context.clashes(named):
            raise DerivationsError(f"the name {plain(named)} already means something else")
        return self._define(named, _wording(reason), label)

    def _define(self, name: Named, wording: Wording, label: str | None = None) -> Named:
        label = self._label(label, ("define", name))
        self._record(self._step("definition", relate(name, "=", name.value), wording, label))
        return name

    def assume(self, statement: object, reason: Reason = "", *, label: str | None = None) -> Step:
        """A hypothesis, from here to the end of the section."""
        assumed = self._context.statement(statement)
        if satisfiable([*self._hypotheses, assumed]) is False:
            raise DerivationsError(f"{plain(assumed)} cannot hold together with what is assumed")
        return self._assume(assumed, _wording(reason), label)

    def _assume(self, assumed: Statement, wording: Wording, label: str | None = None) -> Step:
        step = self._step("assumption", assumed, wording, label)
        step = self._record(replace(step, is_first_order=assumed in self._stationary))
        self._hypotheses.append(assumed)
        return step

    def claim(self, statement: object, reason: Reason = "", *, label: str | None = None) -> Step:
        """Any statement. One that starts where the last step ended continues its chain."""
        return self._claim(lambda: self._context.statement(statement), reason, label)

    def _claim(self, build: Callable[[], Statement], reason: Reason, label: str | None) -> Step:
        try:
            statement = build()
        except ShapeError as error:
            unfit = self._step("claim", None, _wording(reason), label)
            return self._record(replace(unfit, verdict=Verdict("refuted", None, str(error))))
        step = self._record(self._judged(statement, _wording(reason), label))
        if solved_for(step.conclusion) in self._solved:
            self._note_solution(self._result(step))
        return step

    def rewrite(
        self, step: Step, right: object, reason: Reason = "", *, label: str | None = None
    ) -> Step:
        """The step with another right side."""
        old = self._own(step)._relation
        is_chain = step is self.steps[-1] and step.kind == "claim" and old.right.free
        left = old.right if is_chain else old.left
        sign: Sign = "=" if is_chain else old.sign
        return self._claim(lambda: relate(left, sign, self._context.term(right)), reason, label)

    def cite(self, words: Reason, statement: object = None, *, label: str | None = None) -> Step:
        """A fact from elsewhere. It is shown as cited, and no proof may use it."""
        cited = None if statement is None else self._context.statement(statement)
        return self._record(self._step("cited", cited, _wording(words), label))

    def differentiate(
        self, term: object, variable: object, reason: Reason = "", *, label: str | None = None
    ) -> Step:
        """Work out a derivative: the chain rule first, then the inner derivatives."""
        body, by = self._context.term(term), self._context.term(variable)
        value, held = derivative(body, by), by_chain_rule(body, by)
        has_chain = held is not None
        symmetric = symmetrised(value, self._hypotheses)
        short = simplified(symmetric)
        is_clumsy = 2 * length(short) < length(symmetric)
        plainly = "Take the inner derivative." if has_chain else ("Differentiate by ", by, ".")
        lines: list[tuple[Term, Reason]] = [
            *([(held, "Apply the chain rule.")] if held else []),
            (short if is_clumsy else value, plainly),
            *([] if is_clumsy else [(symmetric, BY_SYMMETRY), (short, "Collect terms.")]),
        ]
        left: Term = Derivative(body, by)
        for k, (right, words) in enumerate(lines):
            if right != left:
                wording = _wording(reason if reason and k == 0 else words)
                step = self._judged(relate(left, "=", right), wording)
                # A line that only polishes the answer is left out unless it is proved.
                if k <= has_chain or not step.failed:
                    left = self._record(step).right
        return self._labelled(label)

    def _labelled(self, label: str | None) -> Step:
        """The last step of a move takes the move's label."""
        if label is not None and label != self.steps[-1].label:
            self.steps = (*self.steps[:-1], replace(self.steps[-1], label=self._label(label, ())))
        return self.steps[-1]

    def set_to_zero(self, step: Step, reason: Reason = "", *, label: str | None = None) -> Step:
        """Assume that the step's right side, most often a derivative, is zero."""
        value = self._own(step).right
        equation = relate(value, "=", zero(value.shape))
        self._stationary.add(equation)
        return self.assume(equation, reason or ("Set ", step.left, " to zero."), label=label)

    def collect(
        self, step: Step, unknown: object, reason: Reason = "", *, label: str | None = None
    ) -> Step:
        """Write an equation that is linear in a vector as a system, A·unknown = b."""
        equation, symbol = self._equation(step, unknown)
        if (line := collected(equation, symbol, self._hypotheses)) is None:
            raise DerivationsError(
                f"{plain(equation)} is no square linear system in the vector {plain(symbol)}"
            )
        return self.claim(line.statement, reason or line.wording, label=label)

    def solve(
        self, step: Step, unknown: object, *, using: Sequence[Named] = (), label: str | None = None
    ) -> Step:
        """Solve an equation for a symbol. `using` lists names, such as means, for the answer."""
        equation, symbol = self._equation(step, unknown)
        if not all(isinstance(name, Named) for name in using):
            raise DerivationsError("`using` takes the names that define() returns")
        named = written_in(step.right, using) if using and solved_for(equation) == symbol else None
        if named is None or named == step.right:
            if not (lines := isolated(equation, symbol, self._hypotheses)):
                raise DerivationsError(
                    f"found no single closed form for {plain(symbol)} in {plain(equation)}; "
                    "if you know one, state it with claim()"
                )
            for statement, wording in lines:
                step = self._record(self._judged(statement, wording))
            named = written_in(step.right, using) if using else step.right
        if named != step.right:
            self.rewrite(step, named, "Name the sums.")
        if missing := ", ".join(map(plain, unused(named, using))):
            message = f"{self.name}: could not write {plain(symbol)} in terms of {missing}"
            warnings.warn(message, stacklevel=2)
        self._note_solution(self._result(self._labelled(label)))
        return self.steps[-1]

    def _equation(self, step: Step, unknown: object) -> tuple[Relation, Symbol]:
        equation, symbol = self._own(step)._relation, self._context.term(unknown)
        if not isinstance(symbol, Symbol) or symbol not in equation.free or equation.sign != "=":
            raise DerivationsError(
                f"{plain(equation)} is no equation in the symbol {plain(symbol)}"
            )
        return equation, symbol

    def substitute(
        self, step: Step, *, into: Step, reason: Reason = "", label: str | None = None
    ) -> Step:
        """Put one step's right side for its left side in another."""
        old, new, target = self._own(step).left, step.right, self._own(into)._relation

        def changed(side: Term) -> Term:
            if isinstance(old, Symbol):
                return put(side, {old: new})
            opened = unfolded(side, lambda name: name != old and old in subterms(name))
            return rewritten(opened, lambda part: new if part == old else None)

        if (result := target.map(changed)) == target:
            raise DerivationsError(f"{plain(old)} does not occur in {plain(target)}")
        return self.claim(result, reason or ("Substitute for ", old, "."), label=label)

    def conclude(self, *steps: Step | Named) -> None:
        """Name the results: steps, or defined names. `lambdify` computes each `symbol = value`."""
        own = [self._definition_of(s) if isinstance(s, Named) else self._own(s) for s in steps]
        self.results = tuple(map(self._result, own))
        if any(solved_for(result.statement) for result in self.results):
            self._solved = {u: r for u, r in self._solved.items() if _needs(own, u)}
        for result in self.results:
            self._note_solution(result)
        # Beside a solution, a definition must not make the solver ask for more data.
        known = {*self.solutions, *free_symbols(*self.solutions.values())}
        for result in self.results:
            name = result.step.left if result.step.kind == "definition" else None
            if isinstance(name, Named) and not name.parts:
                is_worked = not any(isinstance(part, Derivative) for part in subterms(name))
                if is_worked and (not known or known >= {*free_symbols(name)}):
                    self._note_solution(result, Symbol(name.label, name.shape))

    def _definition_of(self, name: Named) -> Step:
        for step in self.steps:
            if step.kind == "definition" and step.left == name:
                return step
        raise DerivationsError(f"{self.name} does not define {plain(name)}")

    def _fail(self, error: Exception) -> None:
        """End with a step that says what stopped the author's function, and where."""
        frames = list(traceback.extract_tb(error.__traceback__))
        frames = frames[1:] or frames
        line = [frame.lineno for frame in frames if frame.filename == frames[0].filename][-1]
        kind = "" if isinstance(error, DerivationsError) else f"{type(error).__name__}: "
        step = self._step("claim", None, (f"Stopped at line {line}.",), None)
        self.steps += (replace(step, verdict=Verdict("error", None, f"{kind}{error}")),)

    def _own(self, step: Step) -> Step:
        if not any(step is own for own in self.steps):
            raise DerivationsError(f"expected a step of {self.name}, not {step!r}")
        return step


def _needs(steps: Sequence[Step], unknown: Term) -> bool:
    return any(solved_for(step.conclusion) and unknown in step.right.free for step in steps)


def _wording(reason: Reason) -> Wording:
    parts = (reason,) if isinstance(reason, str) else reason
    if not isinstance(parts, tuple | list) or not all(
        isinstance(part, str | Term | Statement) for part in parts
    ):
        raise DerivationsError("a reason is a string, or a tuple of strings and terms")
    return tuple(part for part in parts if not isinstance(part, str) or part)


def derivation(
    write: Callable[[Derivation], Step | Named | Sequence[Step | Named] | None],
) -> Derivation:
    """Run a function that writes a derivation and returns its results.

    The docstring's first line is the title, and the rest the description.
    """
    title, _, description = (inspect.getdoc(write) or "").partition("\n")
    made = Derivation(write.__name__, title.removesuffix("."), description.strip())
    try:
        if (results := write(made)) is not None:
            made.conclude(*(results if isinstance(results, Sequence) else [results]))
    except Exception as error:
        if _collected.get() is None:
            raise
        if not (isinstance(error, StepError) and error.step in made.steps):
            made._fail(error)
    return made


@contextmanager
def collecting() -> Iterator[list[Derivation]]:
    """Gather the derivations that are made. A fault then only ends its own function."""
    found: list[Derivation] = []
    token = _collected.set(found)
    try:
        yield found
    finally:
        _collected.reset(token)
