"""The short, stable code of each kind of finding, with what it means."""

from __future__ import annotations

MEANINGS = {
    # proved
    "proved": "The kernel proved the step from the hypotheses that are listed.",
    # refuted
    "counterexample": "It fails at a point, and the page says nothing more of its symbols.",
    "small-slip": "It fails at a point, and one small change makes it provable.",
    "stray-row": "Both links of a row fail, and the rows around it are equal.",
    "shape-mismatch": "The shapes that the page declares do not fit together.",
    # undecided
    "no-proof": "Neither a proof nor a counterexample was found.",
    "open-context": "It fails in general, but the page may know more of its symbols.",
    "carried-slip": "It follows from a refuted equation, which has the blame.",
    "rounded": "A decimal is right to the digits shown, which is no slip and no proof.",
    "loose-notation": "As it is read, its shapes do not fit or it is never defined.",
    # defined
    "definition": "It gives a name its meaning.",
    "value": "It gives a name a number, for as long as the example lasts.",
    "redefinition": "It gives a name a meaning that differs from the earlier one.",
    # given
    "assumption": "A directive or the words before it make it a hypothesis.",
    "side-condition": "It limits the step that it stands beside.",
    "constraint": "It is a constraint, a hypothesis to test, or an equation to solve.",
    "model": "It states a model, or the law of a random variable.",
    "update": "It gives a variable its next value.",
    "stationary-point": "It sets a derivative to zero.",
    "premise": "It is not proved, and a run of arrows or zeros starts from it.",
    # unread
    "notation": "The notation is unknown or ambiguous.",
    "unread-above": "It has the obstacle that an earlier finding names.",
    "internal": "Checking it failed through a fault of this program.",
    # error
    "malformed": "A directive or a part of the file cannot be followed.",
    "impossible": "The hypotheses contradict each other, or a condition can never hold.",
    # skipped
    "no-claim": "It claims nothing exact, or is marked `skip`.",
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
