"""What a reader of a derived page sees, and the losses that get no page."""

import pytest
from loss_catalogue import derived

from derivations import DerivationsError, derive
from derivations.printing import plain

VECTORS = [r"let u \in \mathbb{R}^n", r"let v \in \mathbb{R}^n"]


def lines(name):
    return [plain(step.statement) for step in derived(name).steps if step.statement is not None]


def conditions(page):
    return [plain(condition) for condition in page.conditions]


def test_a_line_goes_from_the_chain_rule_to_named_moments():
    expected = [
        "∂L(a, b)/∂b = 2 Σᵢ(yᵢ − a − bxᵢ) ∂/∂b (yᵢ − a − bxᵢ)",
        "−2 Σᵢ xᵢ(yᵢ − a − bxᵢ) = 0",
        "a = ȳ − bx̄",
        "Sₓₓ = Σᵢ(xᵢ − x̄)²",
        "b = S_xy/Sₓₓ",
    ]
    assert [line for line in lines("line") if line in expected] == expected
    assert all(step.reason for step in derived("line").steps)


def test_a_predictor_less_a_constant_is_still_centred():
    assert "b = S_xy/Sₓₓ" in lines("shifted-predictor")


def test_the_logistic_function_is_named():
    gradient, hessian = (plain(r.statement.right) for r in derived("logistic").results[:2])
    assert gradient == "Xᵀ(p̂ − y)"
    assert hessian == "Xᵀ·diag(w)·X"
    assert "wᵢ = p̂ᵢ(1 − p̂ᵢ)" in lines("logistic")


def test_the_multiplier_takes_up_the_factor_in_the_gradient():
    assert "θ = (XᵀX)⁻¹(Xᵀy − Cᵀλ)" in lines("constraint")


def test_a_hessian_that_the_argument_does_not_use_is_off_the_page():
    page = derived("line")
    assert page["hessian-a-a"].status == "proved"
    assert "The Hessian" not in page.latex()
    assert "The Hessian" in derived("logistic").latex()


def test_a_first_order_condition_is_not_called_an_assumption():
    printed = [line for line in derived("line").latex().split("\n") if line[:1] != "%"]
    [assumption] = [line for line in printed if "ssum" in line or "Suppose" in line]
    assert r"Suppose that $S_{xx} \ne 0$" in assumption


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ridge", ["λ > 0"]),
        ("least-squares", ["XᵀX is invertible"]),
        ("exposure", ["wᵢ > 0", "λ > 0"]),
        ("any-weights", ["Σᵢ wᵢ ≠ 0", "Sₓₓ ≠ 0"]),
    ],
)
def test_only_what_cannot_be_proved_is_a_condition(name, expected):
    assert conditions(derived(name)) == expected


def test_a_minimum_that_rests_on_a_sign_says_so():
    page = derived("any-weights")
    assert "a minimum if wᵢ ≥ 0" in page.description
    assert "wᵢ ≥ 0" in map(plain, page.results[-1].conditions)
    assert plain(page.results[-1].statement).startswith("L(a + hₐ, b + h_b) − L(a, b) ≥")


def test_a_concave_quadratic_is_said_to_be_unbounded():
    assert "unbounded below" in derived("concave").description


def test_a_label_does_not_follow_how_a_second_derivative_prints():
    page = derive(r"\sum_{i=1}^n (\lambda - x_i \log\lambda)", r"\lambda")
    assert page["this-is-frac-partial-partial"].status == "proved"


def test_the_loss_may_come_with_its_name():
    page = derive(r"J(a) = \sum_{i=1}^n (x_i - a)^2", "a")
    assert plain(page.objective.loss) == "J(a)"


def test_the_sums_show_that_an_unknown_is_a_vector():
    page = derive(r"-\sum_{k=1}^K c_k \log p_k", "p", subject_to=r"\sum_{k=1}^K p_k = 1")
    assert page.lambdify()(c=[1, 3])["p"] == pytest.approx([0.25, 0.75])
    assert "a minimum if cₖ ≥ 0" in page.description


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (("u - v", "u", VECTORS), "must be a scalar"),
        (("(a - 1)^2", "b"), "b does not occur"),
        (("a^2 - a^2", "a"), "a does not occur"),
        (("a^2", []), "at least one unknown"),
        ((" ", "a"), "empty"),
        ((r"\|u - v\|^2", "u_1", VECTORS), "whole symbol"),
        ((r"\sum_{i=1}^n |x_i - a|", "a"), r"kink: \|xᵢ − a\|"),
        ((r"\|u - v\|^2 + \|u\|", "u", VECTORS), "kink: ‖u‖"),
        ((r"\max(0, 1 - a)", "a"), "kink: max"),
        ((r"\sum_{i=1}^n (x_i - a)", "a"), "unbounded: it is linear in a"),
        ((r"\sum_{i=1}^n (x_i - a)^3", "a"), "unbounded: it is of odd degree 3"),
        (("a^2 - b^2", ["a", "b"]), "unbounded above and below"),
        ((r"\|u\|^2 - \|v\|^2", ["u", "v"], VECTORS), "unbounded above and below"),
        (("a^2 - b^2 + c^2", ["a", "b", "c"], [], "c = 1"), "indefinite along the constraints"),
        (("a + b", ["a", "b"], [], "a = 1"), "the loss is linear"),
        ((r"\exp(a)", "a"), "no stationary point"),
        (("(a - b)^2 + a", ["a", "b"]), "no stationary point"),
        ((r"\sum_{i=1}^n (x_i - a - b)^2", ["a", "b"]), "do not determine a and b"),
        (("a^2 + b^2", ["a", "b"], [], ["a + b = 1", "a + b = 2"]), "no point meets"),
        (("a^2 + b^2", ["a", "b"], [], "a b = 1"), "not linear"),
        (("(a - b", "a"), "in the loss: the brackets"),
        (("a^2", "a", [], "(a = 1"), "in a constraint: "),
        (("a^2", "a", [], "a > 1"), "must be an equation"),
        (("a^2 + b^2", ["a", "b"], "a + b = 1"), "give it as a constraint"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_a_loss_with_no_answer_is_refused_with_the_cause(given, cause):
    with pytest.raises(DerivationsError, match=cause):
        derive(*given)
