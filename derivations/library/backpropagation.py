"""Proves the gradients of a two-layer network with softmax and cross-entropy."""

from derivations import (
    Derivation,
    Eq,
    Step,
    Sum,
    at,
    derivation,
    derivative,
    diag,
    exp,
    function,
    index,
    log,
    matrix,
    sizes,
    vector,
)

n, m, K = sizes("n m K")
k = index("k", K)
x, y, v = vector("x", n), vector("y", K), vector("v", K)
W, b, V, c = matrix("W", m, n), vector("b", m), matrix("V", K, m), vector("c", K)
g = function("g", entrywise=True)


@derivation
def backpropagation(d: Derivation) -> list[Step]:
    """Backpropagation.

    A network with one hidden layer sorts an input into K classes. The error of its output, passed
    back through the layers, gives the gradient by every weight. The activation is any smooth
    function.
    """
    d.assume(Eq(Sum(k, y[k]), 1), "The target is one class, or a law on the classes.")

    with d.section("Softmax and cross-entropy"):
        s = d.define(
            "s", exp(v) / Sum(k, exp(v[k])), "Softmax turns scores into probabilities.", of=[v]
        )
        loss = d.define(r"\ell", -(y.T * log(s)), "The cross-entropy.", of=[v])
        d.claim(
            Eq(loss, log(Sum(k, exp(v[k]))) - y.T * v),
            "Split the logarithm. The targets sum to one.",
            label="log-sum-exp",
        )
        d.claim(
            Eq(derivative(loss, v), s - y),
            "The gradient of the first term is the softmax itself.",
            label="softmax-gradient",
        )

    with d.section("The forward pass"):
        z = d.define("z", W * x + b, "What the hidden layer receives.")
        h = d.define("h", g(z), "The activation acts on each entry.")
        u = d.define("u", V * h + c, "The scores of the classes.")
        L = d.define("L", at(loss, {v: u}), "The loss of the network.")

    with d.section("The backward pass"):
        e = d.define("r", at(s, {v: u}) - y, "The error of the output.")
        by_c = d.claim(
            Eq(derivative(L, c), e), "A bias moves its score one for one.", label="output-bias"
        )
        by_V = d.claim(
            Eq(derivative(L, V), e * h.T),
            "A weight moves it by the value that it carries.",
            label="output-weights",
        )
        delta = d.define(
            r"\delta",
            diag(g.prime(z)) * V.T * e,
            "Pass the error back through the weights, and then through the activation.",
        )
        by_b = d.claim(Eq(derivative(L, b), delta), "Apply the chain rule.", label="hidden-bias")
        by_W = d.claim(
            Eq(derivative(L, W), delta * x.T),
            "In each layer, the gradient is the error times the input.",
            label="hidden-weights",
        )

    return [by_c, by_V, by_b, by_W]
