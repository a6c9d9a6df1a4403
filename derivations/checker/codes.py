"""The short, stable code of each kind of finding, with its meaning, an example and the remedy."""

from __future__ import annotations

from typing import NamedTuple


class FindingKind(NamedTuple):
    verdict: str
    meaning: str
    remedy: str
    example: str = ""
    """A page of Markdown that has such a finding. Only a fault of ours has none."""


def _page(*paragraphs: str) -> str:
    return "\n\n".join(paragraphs)


CODES = {
    "proved": FindingKind(
        "proved",
        "The kernel proved the step from the hypotheses that are listed.",
        "None is needed. `check -v` shows how it was read, and what the proof rests on.",
        _page("$$(a + b)^2 = a^2 + 2ab + b^2$$"),
    ),
    "counterexample": FindingKind(
        "refuted",
        "It fails at a point, and the page says nothing more of its symbols.",
        "Correct the step. If it holds only under a condition, state that with `assume`. If it "
        "is itself a condition, mark it `given`.",
        _page(r"<!-- derivations: let a, b \in \mathbb{R} -->", "$$(a + b)^2 = a^2 + b^2$$"),
    ),
    "small-slip": FindingKind(
        "refuted",
        "It fails at a point, and one small change makes it provable.",
        "Make the change that the message names. If the step is right because of something that"
        " was not read, state that with `assume` or `define`.",
        _page(
            "Here $a$, $b$ and $c$ are tuned to each other.",
            "$$c (a - b)^2 = c a^2 + 2abc + c b^2$$",
        ),
    ),
    "stray-row": FindingKind(
        "refuted",
        "Both links of a row fail, and the rows around it are equal.",
        "Correct the row in the middle, or take it out.",
        _page(
            "Here $a$, $b$ and $c$ are tuned to each other.",
            "$$(a + b)^3 = a^3 + b^3 = (b + a)^3$$",
        ),
    ),
    "shape-mismatch": FindingKind(
        "refuted",
        "The shapes that the page declares do not fit together.",
        "Look for a missing transpose or factors in the wrong order, or correct the declaration.",
        _page(
            r"<!-- derivations: let X \in \mathbb{R}^{n \times p} -->",
            r"<!-- derivations: let y \in \mathbb{R}^n -->",
            "$$X y + X y = 2 X y$$",
        ),
    ),
    "no-proof": FindingKind(
        "undecided",
        "Neither a proof nor a counterexample was found.",
        "Split it into smaller steps, or state what it relies on with `assume`. Mark a result "
        "that you cite `given`.",
        _page(r"$$\sum_{k=1}^\infty \frac{1}{k^4} + 1 = \frac{\pi^4}{90} + 1$$"),
    ),
    "doubtful-guess": FindingKind(
        "undecided",
        "Its verdict would rest on a guess that the words may speak against.",
        "If the name is a constant, call it one or declare it with `let`. If it varies, write its "
        "argument, or `define` it.",
        _page("As the gas expands, its pressure $p$ drops.", r"$$\int_0^1 p \, dV = p$$"),
    ),
    "open-context": FindingKind(
        "undecided",
        "It fails in general, but the page may know more of its symbols.",
        "State what is known of its symbols with `let`, `define` or `assume`. Once directives "
        "declare them all, a step that still fails is refuted.",
        _page("Here $a$, $b$ and $c$ are tuned to each other.", "$$a c = b c$$"),
    ),
    "carried-slip": FindingKind(
        "undecided",
        "It follows from a refuted equation, which has the blame.",
        "Correct the refuted equation, and then carry the correction into this one.",
        _page(
            r"<!-- derivations: let a, b \in \mathbb{R} -->",
            r"$$\begin{gathered} (a + b)^2 = a^2 + b^2 \\ (a + b)^2 - a^2 = b^2 \end{gathered}$$",
        ),
    ),
    "rounded": FindingKind(
        "undecided",
        "A decimal is right to the digits shown, which is no slip and no proof.",
        r"Write `\approx`, or the exact value.",
        _page(r"$$\frac{1}{3} + \frac{1}{3} = 0.667$$"),
    ),
    "loose-notation": FindingKind(
        "undecided",
        "As it is read, its shapes do not fit or it is never defined.",
        "Declare the shapes with `let`, and write out any transpose, broadcast or entrywise "
        "product.",
        _page(
            r"Let $X \in \mathbb{R}^{n \times p}$, and let $y$ be tuned to $X$.",
            "$$X X + y = y + X X$$",
        ),
    ),
    "definition": FindingKind(
        "defined",
        "It gives a name its meaning.",
        "None is needed. If it is meant as a claim, define the name before it.",
        _page("$$r = y - a - b x$$"),
    ),
    "value": FindingKind(
        "defined",
        "It gives a name a number, for as long as the example lasts.",
        "None is needed. A heading, or the words 'in general', end the example.",
        _page("$$a = 3$$", "$$a^2 + 1 = 10$$"),
    ),
    "redefinition": FindingKind(
        "defined",
        "It gives a name a meaning that differs from the earlier one.",
        "If the two should agree, one has a slip. If the name is used anew, put a `reset` "
        "directive between them.",
        _page("$$g(x) = (x + 1)^2$$", "$$g(x) = x^2 + 1$$"),
    ),
    "unchecked-result": FindingKind(
        "defined",
        "The words derive it, but it only gives a new name its meaning.",
        "Show the equation that it solves, and join the two with `\\implies`. If it is a "
        "definition, write `:=`.",
        _page("Maximising the likelihood, we find", "$$p = k / n$$"),
    ),
    "assumption": FindingKind(
        "given",
        "A directive or the words before it make it a hypothesis.",
        "None is needed, but it is not checked. If it is a claim, take away what marks it as a "
        "hypothesis.",
        _page("<!-- derivations: given -->", "$$a b = 1$$"),
    ),
    "side-condition": FindingKind(
        "given",
        "It limits the step that it stands beside.",
        "None is needed. If it is a claim, give it a display of its own.",
        _page(
            r"<!-- derivations: let a, b \in \mathbb{R} -->", r"$$a^2 \le a, \quad 0 \le a \le 1$$"
        ),
    ),
    "constraint": FindingKind(
        "given",
        "It is a constraint, a hypothesis to test, or an equation to solve.",
        "None is needed. If it is a claim, give it a display of its own.",
        _page(r"$$\min_a a^2 \quad \text{s.t.} \quad a + b = 1$$"),
    ),
    "model": FindingKind(
        "given",
        "It states a model, or the law of a random variable.",
        "None is needed. A law is taken on trust, and not proved.",
        _page(r"$$x \sim \mathcal{N}(0, 1)$$"),
    ),
    "update": FindingKind(
        "given",
        "It gives a variable its next value.",
        "None is needed. To check the formula in it, state that as an equation of its own.",
        _page(r"$$\theta \leftarrow \theta - \eta g$$"),
    ),
    "stationary-point": FindingKind(
        "given",
        "It sets a derivative to zero.",
        "The steps that solve it are checked against it. It has a warning if the page never speaks "
        "of an optimum or of solving: if it is meant as a condition, mark it `given`.",
        _page(r"$$\frac{d}{da} (a - b)^2 = 0$$"),
    ),
    "premise": FindingKind(
        "given",
        "It is not proved, and a run of arrows or zeros starts from it.",
        "Mark the display `given` if its start is a hypothesis, or else derive that first.",
        _page(r"$$2 (a - b) = 0 \implies a - b = 0$$"),
    ),
    "notation": FindingKind(
        "unread",
        "The notation is unknown or ambiguous.",
        "Do as the message says: define the macro or the name, in the page or in a preamble, or"
        " write it another way. Mark it `skip` if it is not to be checked.",
        _page(r"$$a + b = \mystery{b}$$"),
    ),
    "unread-above": FindingKind(
        "unread",
        "It has the obstacle that an earlier finding names.",
        "Remove the obstacle on the line that the message names.",
        _page(r"$$a + b = \mystery{b} = b + a$$"),
    ),
    "internal": FindingKind(
        "unread",
        "Checking it failed through a fault of this program.",
        "Please report it with the page. Until it is mended, mark the display `skip`.",
    ),
    "malformed": FindingKind(
        "error",
        "A directive or a part of the file cannot be followed.",
        "Correct the directive or the file as the message says.",
        _page("<!-- derivations: suppose a > 0 -->"),
    ),
    "impossible": FindingKind(
        "error",
        "The hypotheses contradict each other, or a condition can never hold.",
        "Correct one of the hypotheses, or put a `reset` directive between cases that exclude "
        "each other.",
        _page(
            r"<!-- derivations: let a, b \in \mathbb{R} -->",
            "<!-- derivations: assume a > 0 -->",
            "<!-- derivations: given -->",
            "$$a < 0$$",
        ),
    ),
    "no-claim": FindingKind(
        "skipped",
        "It claims nothing exact, or is marked `skip`.",
        "None is needed. Only an exact relation can be checked.",
        _page(r"$$e^x \approx 1 + x$$"),
    ),
}

USUAL = {
    "proved": "proved",
    "refuted": "counterexample",
    "undecided": "no-proof",
    "defined": "definition",
    "given": "assumption",
    "unread": "notation",
    "error": "malformed",
    "skipped": "no-claim",
}
"""The code of a verdict, where a finding has no more particular one."""
