"""What the kernel proves, and must not prove, of unknown functions, families, totals and means."""

import pickle
from contextlib import suppress

import pytest
from support.vocabulary import equal, f, g

from derivations import terms as t
from derivations.kernel import Proof, Refused
from derivations.printing import latex, plain
from derivations.prover.search import prove
from derivations.prover.search.cutting import started
from derivations.prover.search.derived import other_summands, symmetrised
from derivations.terms import Derivative as D
from derivations.terms import Sum, Symbol, integral, interval, opaque, summation
from derivations.terms import expectation as E
from derivations.terms import variance as Var
from derivations.terms.definitions import exp, gamma, log
from derivations.terms.rewriting import at_outcome

n, p, K = (t.Size.named(name) for name in "npK")
N = t.Dimension("n")
a, b, c, x, y, z, s = map(Symbol, "abcxyzs")
v, w = Symbol("v", (n, t.ONE)), Symbol("w", (n, t.ONE))
W = Symbol("W", (p, n))
i, j, k, m = t.Index("i", n), t.Index("j", n), t.Index("k", K), t.Index("m", K)
X, Y, Z = (Symbol(name, random=True) for name in "XYZ")
sample = Symbol("u", (n, t.ONE), random=True)
A = Symbol("A", (n, n))
JOINT = {symbol: t.values_of(symbol) for symbol in (x, y, z)}


def entropy(variable):
    """An unknown constant that depends on a whole random variable."""
    outcome = Symbol(r"\omega")
    return t.operator("H(#1)", outcome, at_outcome(variable, outcome, None), domain=t.law("P"))


def mu(index):
    return opaque(r"\mu_{#1}", index, size=(p, t.ONE))


def cell(*indices):
    return opaque("y_{#1#2}", *indices)


def sin(u):
    return t.Apply("sin", t.as_term(u))


def cos(u):
    return t.Apply("cos", t.as_term(u))


def pdf(*values, given=(), name="p"):
    return t.density(name, JOINT, {u: u for u in values}, {u: u for u in given})


def over(variable, body):
    return integral(variable, body, JOINT[variable])


def argmin(variable, body):
    return t.operator(r"\arg\min_{#1} #2", variable, body, domain=t.region(r"\Theta"))


def ragged(body):
    return summation(s, body, 1, opaque("n_{#1}", k))


def total(body, lower=a, upper=b, variable=x):
    return integral(variable, body, interval(lower, upper))


Q = Sum(m, t.Norm(mu(m)) ** 2)
layer = t.entrywise(f, W * v, "f(#1)")

TRUE = {
    "equal insides": equal(f((a + b) ** 2), f(a * a + 2 * a * b + b * b)),
    "matrix insides": equal(opaque("h(#1)", (W * v).T), opaque("h(#1)", v.T * W.T)),
    "chain rule": equal(D(f(g(x)), x), t.slope(f, g(x)) * t.slope(g, x)),
    "second order": equal(D(D(f(a * x), x), x), a**2 * t.slope(f, a * x, 2)),
    "gradient": equal(D(f(v + s * w), s), w.T * t.At(D(f(v), v), ((v, v + s * w),))),
    "symmetric Hessian": t.Property(D(D(f(v), v), v), "symmetric"),
    "backpropagation": equal(
        D(t.Norm(layer) ** 2 / 2, W), t.Hadamard(layer, t.slope(f, W * v)) * v.T
    ),
    "member": equal(D(Q, mu(k)), 2 * mu(k)),
    "entry of a member": equal(D(Q, mu(k)[1]), 2 * mu(k)[1]),
    "member with two indices": equal(
        D(Sum(j, Sum(m, cell(j, m) ** 2)), cell(i, k)), 2 * cell(i, k)
    ),
    "diagonal of a family": equal(Sum(j, t.Identity(n)[i, j] * cell(i, j)), cell(i, i)),
    "ragged": equal(ragged(a - cell(k, s)), opaque("n_{#1}", k) * a - ragged(cell(k, s))),
    "count": equal(summation(s, 1, a, b), b - a + 1),
    "shift": equal(summation(s, f(s - 1), 1, None), summation(x, f(x), 0, None)),
    "set": equal(integral(s, a, t.members("C")), a * t.size_of_set(t.members("C"))),
    "argmin": equal(argmin(x, (x - a) ** 2), argmin(y, y * y - 2 * a * y + a * a)),
    "linearity": equal(total(c * f(x) + g(x)), c * total(f(x)) + total(g(y), variable=y)),
    "Fubini": equal(total(total(f(x * y)), 0, None, y), total(total(f(x * y), 0, None, y))),
    "triangle": equal(total(total(8 * x * y, 0, y), 0, 1, y), 1),
    "affine": equal(total(f((x - c) / s)), s * total(f(x), (a - c) / s, (b - c) / s)),
    "under the sign": equal(D(total(f(x) * c**2), c), 2 * c * total(f(x))),
    "limit that is also bound": equal(total(x, 0, x), x**2 / 2),
    "variance": equal(Var(a * X + Y), a**2 * Var(X) + Var(Y) + 2 * a * t.covariance(X, Y)),
    "quadratic form": equal(
        E(sample.T * A * sample), t.Trace(A * Var(sample)) + E(sample).T * A * E(sample)
    ),
    "tower": equal(E(E(Y, X)), E(Y)),
    "nested tower": equal(E(E(Y, X, Z), X), E(Y, X)),
    "known factor": equal(E(g(X) * Y, X), g(X) * E(Y, X)),
    "total variance": equal(Var(Y), E(Var(Y, X)) + Var(E(Y, X))),
    "best predictor": equal(E((Y - f(X)) ** 2), E((Y - E(Y, X)) ** 2) + E((E(Y, X) - f(X)) ** 2)),
    "no capture by a mean": equal(t.substitute(E(a * X), {a: Y}), Y * E(X)),
    "other law": equal(t.expectation_under("q", a * X + 1), a * t.expectation_under("q", X) + 1),
    "substitution under another law": equal(
        t.substitute(t.expectation_under("q", X * Y * Y), {X: a * Y, Y: X}),
        a * t.expectation_under("q", Y * X * X),
    ),
    "Bayes": equal(pdf(z, given=[x]), pdf(x, given=[z]) * pdf(z) / pdf(x)),
    "marginal": equal(pdf(x), over(z, pdf(x, given=[z]) * pdf(z))),
    "evidence": equal(
        log(pdf(x)),
        over(z, pdf(z, name="q") * log(pdf(x, z) / pdf(z, name="q")))
        + t.divergence(z, pdf(z, name="q"), pdf(z, given=[x]), JOINT[z]),
    ),
    "Gamma": equal(gamma(a + 2) / gamma(a), a * (a + 1)),
    "half": equal(gamma(t.as_term(5) / 2) ** 2, 9 * t.Constant("pi") / 16),
    "factorial": equal(t.factorial(N), N * gamma(N)),
    "digamma": equal(D(log(gamma(a)), a), t.Apply("digamma", a)),
    "addition": equal(cos(a + b), cos(a) * cos(b) - sin(a) * sin(b)),
    "tangent": equal(D(t.tan(a), a), 1 / cos(a) ** 2),
    "quarter turn": equal(sin(t.Constant("pi") / 2 - a), cos(a)),
    "normal density": equal(D(t.normal_cdf(a), a), t.named_density("normal", a, 0, 1)),
    "sigmoid": equal(D(t.sigmoid(a), a), t.sigmoid(a) * (1 - t.sigmoid(a))),
    "softmax": equal(t.softmax(v - c * t.Filled(1, v.shape)), t.softmax(v)),
    "ReLU": equal(D(t.relu(a), a), t.indicator(a > 0)),
    "complement": equal(t.probability(a < X), 1 - t.probability(a >= X)),
    "variance is not negative": Var(X) >= 0,
}
FALSE = {
    "linear": equal(f(a + b), f(a) + f(b)),
    "two functions": equal(f(a), g(a)),
    "order of arguments": equal(cell(i, j), cell(j, i)),
    "transposed argument": equal(f(A), f(A.T)),
    "hidden index": equal(Sum(i, opaque("R", i)), N * opaque("R", j)),
    "hidden variable": equal(D(opaque("R", a), a), 0),
    "partials": equal(D(cell(a, b), a), D(cell(a, b), b)),
    "second order": equal(D(D(f(g(x)), x), x), t.slope(f, g(x), 2) * t.slope(g, x) ** 2),
    "member": equal(D(Q, mu(k)), 2 * t.Dimension("K") * mu(k)),
    "another member": equal(D(cell(i, j), cell(j, i)), 0),
    "member at an unknown place": equal(D(f(a), f(b)), 0),
    "ragged": equal(Sum(k, ragged(a)), t.Dimension("K") * opaque("n_{#1}", k) * a),
    "ragged Fubini": equal(Sum(k, ragged(cell(k, s))), ragged(Sum(m, cell(m, s)))),
    "two sets": equal(integral(s, f(s), t.members("C")), integral(s, f(s), t.members("D"))),
    "mass": equal(integral(s, 1, t.region("C")), 1),
    "mass of the line": equal(total(a, 0, None), a),
    "argmin is not linear": equal(argmin(x, 2 * f(x)), 2 * argmin(x, f(x))),
    "argmin binds": equal(argmin(x, x), argmin(y, x)),
    "argmin moves": equal(D(argmin(x, (x - a) ** 2), a), 0),
    "moving region": equal(D(integral(x, x, t.region("R_{#1}", a)), a), 0),
    "moving limit": equal(D(total(f(x)), b), 0),
    "orientation": equal(total(f(x)), total(f(x), b, a)),
    "reversed limits": total(x * x) >= 0,
    "limit that is also bound": equal(total(x, 0, x), x * x),
    "Jacobian": equal(total(f(2 * x)), total(f(x), 2 * a, 2 * b)),
    "dependent limits": equal(
        total(total(x * y, 0, y), 0, 1, y), total(total(x * y, 0, 1, y), 0, y)
    ),
    "divergent parts": equal(summation(s, s / (s + 1) - (s - 1) / s, 1, None), 0),
    "Frullani": equal(total((exp(-x) - exp(-2 * x)) / x, 0, None), 0),
    "random leaves a mean": equal(E(X * Y), X * E(Y)),
    "product of means": equal(E(X * Y), E(X) * E(Y)),
    "a mean is no bound": t.relate(E(X * X), ">=", X * X),
    "conditioning": equal(E(Y, X), E(Y)),
    "unknown factor": equal(E(Z * Y, X), Z * E(Y, X)),
    "known only in part": equal(E(X, X * X), X),
    "known only in sum": equal(E(X, X + Y), X),
    "one entry known": equal(E(sample[j], sample[i]), sample[j]),
    "towers commute": equal(E(E(Y, X), Z), E(E(Y, Z), X)),
    "square of a conditional mean": equal(E(E(Y, X) ** 2), E(Y * Y)),
    "capture by a mean": equal(t.substitute(E(a * X), {a: Y}), E(Y * X)),
    "derivative of a mean": equal(D(E(X), X), 1),
    "two laws": equal(t.expectation_under("p", X), t.expectation_under("q", X)),
    "a mean under another law": equal(t.expectation_under("q", X - E(X)), 0),
    "two densities": equal(t.density("p", JOINT, {x: a}), t.density("p", JOINT, {z: a})),
    "likelihood": equal(over(z, pdf(x, given=[z])), 1),
    "naive Bayes": equal(pdf(x, y, given=[z]), pdf(x, given=[z]) * pdf(y, given=[z])),
    "entropy": equal(entropy(X), entropy(Y)),
    "entropy of another": equal(t.substitute(entropy(X), {X: Y}), entropy(X)),
    "Gamma": equal(gamma(N), t.factorial(N)),
    "step at zero": equal(t.indicator(a > 0) + t.indicator(a < 0), 1),
    "addition": equal(cos(a + b), cos(a) * cos(b) + sin(a) * sin(b)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert prove(TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_not_proved(name):
    with suppress(t.TooLarge):
        assert not prove(FALSE[name], patient=False)


def test_each_claim_and_its_conditions_print_and_pickle():
    for claim in (*TRUE.values(), *FALSE.values()):
        assert pickle.loads(pickle.dumps(claim)) == claim
        for statement in (claim, *t.conditions(claim)):
            assert "#" not in plain(statement) + latex(statement)


def test_a_hypothesis_reaches_inside_unknown_functions():
    assert prove(equal(f(a) + argmin(x, x * a), f(b) + argmin(x, x * b)), [equal(a, b)])
    assert prove(equal(f(v.T * w), f(0)), [equal(v.T * w, 0)])


def test_conditions_under_a_binder_hold_for_each_value_of_its_domain_alone():
    claim = equal(total(log(x), 0, 1) + total(abs(x), -1, 0), total(log(x), 0, 1) + total(x, -1, 0))
    assert "x > 0 for each x ∈ (0, 1)" in map(plain, t.conditions(claim))
    assert not prove(claim, patient=False)


def factors(claim, *premises):
    """Whether the normal form settles the claim, once the means are split."""
    proof = started(claim, premises, {}, 400_000)
    for number in range(len(premises)):
        proof.rewrite_goals(proof.independence(number))
    return all(proof.algebra.is_zero(goal.poly) for goal in proof.goals)


def drawn(index):
    return opaque("X_{#1}", index, random=True)


SUM = Sum(i, sample[i])
centred = Sum(i, sample[i] - E(sample[i]))
members, same = t.independent_members(sample), t.iid(sample[i])
PAIRS = [t.independent(X, Y), t.independent(Y, Z), t.independent(X, Z)]


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (equal(Var(X - Y), Var(X) + Var(Y)), PAIRS[:1]),
        (equal(E(exp(s * (X + Y))), E(exp(s * X)) * E(exp(s * Y))), PAIRS[:1]),
        (equal(E(X * f(Y) * Z), E(X) * E(f(Y)) * E(Z)), [t.independent(X, Y, Z)]),
        (equal(E(Y, X), E(Y)), PAIRS[:1]),
        (equal(Var(w.T * sample), Sum(i, w[i] ** 2 * Var(sample[i]))), [members]),
        (equal(Var(SUM / N), Var(sample[j]) / N), [same]),
        (equal(Var(Sum(i, drawn(i))), N * Var(drawn(1))), [t.iid(drawn(i))]),
        (
            equal(
                E(centred**4),
                N * E((sample[j] - E(sample[j])) ** 4) + 3 * N * (N - 1) * Var(sample[j]) ** 2,
            ),
            [same],
        ),
    ],
)
def test_independence_splits_a_mean(claim, premises):
    assert factors(claim, *premises)


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (equal(E(X * Y * Z), E(X) * E(Y) * E(Z)), PAIRS),
        (equal(E(X * Y * Z), E(X) * E(Y * Z)), PAIRS),
        (equal(E(X / Y), E(X) / E(Y)), PAIRS[:1]),
        (equal(E(X * f(X + Y)), E(X) * E(f(X + Y))), PAIRS[:1]),
        (equal(E(X * Y), E(X) * E(Y)), [t.independent(X * X, Y)]),
        (equal(E(X * Y, Z), E(X, Z) * E(Y, Z)), PAIRS[:1]),
        (equal(E(sample[i] * sample[j]), E(sample[i]) * E(sample[j])), [members]),
        (equal(E(sample[i]), E(sample[j])), [members]),
        (equal(sample[i], sample[j]), [same]),
        (equal(E(sample[i] * X), E(sample[j] * X)), [same]),
        (equal(E(sample[i] * f(SUM)), E(sample[i]) * E(f(SUM))), [same]),
        (equal(E(sample[j], sample[i]), E(sample[j])), [same]),
        (equal(E(f(sample[i] + E(sample[j] * X))), E(f(sample[i] + E(sample[i] * X)))), [same]),
        (equal(E(drawn(a) * drawn(b)), E(drawn(a)) * E(drawn(b))), [t.iid(drawn(i))]),
        (equal(E(drawn(i) * drawn(j + 1)), E(drawn(1)) ** 2), [t.iid(drawn(i))]),
    ],
)
def test_independence_gives_no_more(claim, premises):
    assert not factors(claim, *premises)


def test_what_is_no_independence_is_refused():
    pairwise = t.independent(sample[i], drawn(i))
    for premise in (equal(t.covariance(X, Y), 0), t.distributed(X, "normal", 0, 1), pairwise):
        with pytest.raises(Refused):
            Proof(equal(X, Y), [premise], {}, 10_000).independence(0)


def test_a_predicate_cannot_be_claimed():
    with pytest.raises(Refused):
        Proof(t.independent(X, Y), [], {}, 10_000)


def test_rules_that_count_are_refused_on_a_hidden_range():
    proof = Proof(equal(X, Y), [], {}, 10_000)
    algebra, outcome = proof.algebra, proof.lowering.outcome
    square = proof.square(proof.lowering.scalar(X, {}))
    for misuse in (
        lambda: other_summands(proof, square, [outcome]),
        lambda: algebra.delta(outcome, algebra.fresh(outcome)),
        lambda: algebra.product(square.poly, outcome),
        lambda: algebra.atom("index", [outcome]),
        proof.deny,
    ):
        with pytest.raises(Refused):
            misuse()


def test_a_derivative_by_a_parameter_of_the_law_is_noticed():
    claim = equal(D(E(a * X), a), E(X))
    assert t.unseen_dependence(claim, [t.distributed(X, "normal", a, 1)])
    assert not t.unseen_dependence(claim, [t.distributed(X, "normal", b, 1), a > 0])


def test_a_family_of_symmetric_matrices():
    member, other = (opaque(r"\Sigma_{#1}", index, size=(n, n)) for index in (k, m))
    symmetric = t.Property(member, "symmetric")
    assert prove(equal(D(v.T * member**-1 * v, v), 2 * member**-1 * v), [symmetric])
    assert not prove(equal(member * other, other * member), [symmetric], patient=False)


def test_a_symmetry_of_some_members_is_none_of_the_family():
    entry = opaque("a_{#1#2#3}", i, i, j), opaque("a_{#1#2#3}", i, j, i)
    proof = Proof(equal(a, b), [equal(*entry)], {}, 10_000)
    proof.assume(0)
    (fact,) = proof.facts
    for (((head, _), _),) in fact.poly:
        for order in (1, 0), (0, 2, 1), (0, 0):
            with pytest.raises(Refused):
                proof.symmetrise(head, order, fact)
        with pytest.raises(Refused):
            symmetrised(proof, fact, head)
