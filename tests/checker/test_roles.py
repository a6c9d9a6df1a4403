"""The role of a step, what it may rest on, and when it is refuted. Model-labelled."""

import pytest
from support.pages import checked

from derivations import check
from derivations.checker import codes
from derivations.checker.judging import claims

S = r"% let a, b, c, t \in \mathbb{R}"
LOOSE = r"> Here $a$, $b$ and $c$ are tuned to each other."

# The codes of the findings, then the lines of the page, joined by ¶.
PAGES = rf"""
constraint,constraint \min_a a^2 \quad \text{{s.t.}} \quad a + b = 1, \quad a b \ge 0
constraint \min_a a^2 \quad s.t. \quad a + b = 1
constraint,open-context H_0: a = b ¶ {LOOSE} ¶ a c = b c
constraint,proved \label{{h}} H_0: a = b ¶ a c \overset{{\eqref{{h}}}}{{=}} b c
constraint,constraint,open-context \label{{h}} H_0: a = 1 \\ H_1: b = 1 ¶ a b \overset{{\eqref{{h}}}}{{=}} 1
update \theta \leftarrow \theta - \eta g
counterexample,notation {S} ¶ (a + b)^2 = a^2 + b^2 \sim N(0, 1)
counterexample,model {S} ¶ (a + b)^2 = a^2 + b^2, \quad t \sim N(0, 1)
value,proved a = 3 ¶ a^2 + 1 = 10
value,open-context a = 2 ¶ a^2 + a = 3a
value,proved a = 2 ¶ \frac{{d}}{{db}} (b^2 + a) = 2b
definition,redefinition g(x) = (x + 1)^2 ¶ g(x) = x^2 + 1
definition,redefinition r = a + b ¶ r^2 = a^2 + b^2
open-context,proved {LOOSE} ¶ a + b = 1 ¶ (a + b)^2 c = c
open-context,open-context {LOOSE} ¶ (a + b)^3 = a^3 + b^3 ¶ (a + b)^3 - a^3 = b^3
open-context,open-context {LOOSE} ¶ a + b = 1 ¶ a + b = 1
open-context,open-context {LOOSE} ¶ (a + b) c = c = c (b + a)^2
small-slip {LOOSE} ¶ c (a - b)^2 = c a^2 + 2 a b c + c b^2
stray-row,stray-row {LOOSE} ¶ (a + b)^3 = a^3 + b^3 = (b + a)^3
proved {S} ¶ |a| \overset{{a > 0}}{{=}} a
proved,counterexample {S} ¶ |a| \overset{{a > 0}}{{=}} a = |a|
proved,side-condition,side-condition {S} ¶ a^2 \le a, \quad 0 \le a \le 1
premise,proved,counterexample {S} ¶ |a| < 1 \iff -1 < a < 2
premise,premise,proved,proved {S} ¶ -2 < a < 2 \impliedby -1 < a < 1
proved,open-context > If $x > 0$, ¶ \sqrt{{x^2}} + 1 = x + 1 ¶ > In general, for any $x$, ¶ \sqrt{{x^2}} + 2 = x + 2
value,proved,open-context a = 3 ¶ a^2 + 1 = 10 ¶ > In general, ¶ a^2 + 2 = 11
counterexample {LOOSE} ¶ % let x \in \mathbb{{R}}^n ¶ \sum_{{i=1}}^n x_i^2 > 0
counterexample {S} ¶ a + 1 + 0.0001 = a + 1
proved,stationary-point,proved {S} ¶ \frac{{d}}{{dt}} (t - a)^2 = 2(t - a) ¶ > Setting this to zero gives ¶ 2(t - a) = 0 ¶ > Then ¶ t^2 = a^2
premise,proved,proved 2 (a - b) = 0 = a - b = 0
open-context,open-context {LOOSE} ¶ 2 (a - b) = 0 = 2 a - 2 b
rounded \frac{{1}}{{3}} + \frac{{1}}{{3}} = 0.667
counterexample \frac{{1}}{{3}} + \frac{{1}}{{3}} = 0.676
definition,proved {S} ¶ f(t) = (t - a)^2 = t^2 - 2 a t + \text{{const}}
definition,counterexample {S} ¶ f(t) = (t - a)^2 = t^2 + \text{{const}}
definition,proved {S} ¶ f(t) = b e^{{a - t}} \propto e^{{-t}}
definition,counterexample {S} ¶ f(t) = b e^{{a - t}} \propto e^{{t}}
notation,unread-above a + b = \unknowable = b + a
"""


@pytest.mark.parametrize("line", PAGES.strip().splitlines())
def test_a_page_gets_its_codes(tmp_path, line):
    expected, page = line.split(" ", 1)
    steps = checked(tmp_path, page)
    assert ",".join(step.code for step in steps) == expected, "\n".join(map(str, steps))
    assert all(step.meaning for step in steps)


def test_each_verdict_has_a_usual_code(tmp_path):
    (tmp_path / "empty.md").write_text("")
    assert set(codes.USUAL) == set(check(tmp_path).summary)
    assert set(codes.USUAL.values()) <= set(codes.CODES)


def test_a_proof_lists_the_definitions_and_equations_that_it_needs(tmp_path):
    page = "s = a + b\nc t = 1\n2 s = s + s\ns c t = a + b"
    *_, identity, rested = checked(tmp_path, page)
    assert (identity.verdict, identity.hypotheses) == ("proved", ())
    assert (rested.verdict, rested.hypotheses) == ("proved", ("c t = 1", "s = a + b"))


def test_a_fault_in_one_step_costs_only_that_step(tmp_path, monkeypatch):
    judged = claims.Claim.judged
    monkeypatch.setattr(claims.Claim, "judged", lambda c: judged(c) if c.step.number else 1 / 0)
    steps = checked(tmp_path, "a + a = 2a = a \\cdot 2")
    assert [step.code for step in steps] == ["internal", "proved"]
