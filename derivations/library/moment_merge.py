"""Proves how the weights, means and co-moments of two batches merge."""

from derivations import Derivation, Eq, Step, Sum, Term, derivation, index, matrix, sizes, vector

m, n, p = sizes("m n p")
i, j = index("i", m), index("j", n)
A, B, u, v = matrix("A", m, p), matrix("B", n, p), vector("u", m), vector("v", n)


def outer(column: Term) -> Term:
    return column * column.T


@derivation
def moment_merge(d: Derivation) -> list[Step]:
    """Merging the moments of two batches.

    One batch has m samples with weights u, and another has n with weights v. The weight, mean and
    co-moment matrix of all the samples follow from those of each batch, without a second look at
    the data and without subtracting large raw sums.
    """
    with d.section("The first batch"):
        a = d.define("a^{(#1)}", A[i, :].T, "A sample, as a column.", of=[i])
        w_a = d.define("w_a", Sum(i, u[i]), "The total weight.")
        mean_a = d.define(r"\mu_a", 1 / w_a * Sum(i, u[i] * a), "The weighted mean.")
        C_a = d.define("C_a", Sum(i, u[i] * outer(a - mean_a)), "The co-moments about it.")

    with d.section("The second batch"):
        b = d.define("b^{(#1)}", B[j, :].T, "A sample, as a column.", of=[j])
        w_b = d.define("w_b", Sum(j, v[j]), "The total weight.")
        mean_b = d.define(r"\mu_b", 1 / w_b * Sum(j, v[j] * b), "The weighted mean.")
        C_b = d.define("C_b", Sum(j, v[j] * outer(b - mean_b)), "The co-moments about it.")

    with d.section("The weight and the mean of both"):
        w = d.define("w", Sum(i, u[i]) + Sum(j, v[j]), "The weight of all the samples.")
        weight = d.claim(Eq(w, w_a + w_b), "Weights add.", label="weight")
        mu = d.define(r"\mu", 1 / w * (Sum(i, u[i] * a) + Sum(j, v[j] * b)), "Their mean.")
        average = d.claim(
            Eq(mu, 1 / (w_a + w_b) * (w_a * mean_a + w_b * mean_b)),
            "Each sum is a weight times a mean.",
        )
        mean = d.rewrite(
            average,
            mean_a + w_b / (w_a + w_b) * (mean_b - mean_a),
            "Start at the first mean, and move part of the way to the second.",
            label="mean",
        )

    with d.section("The co-moments of both"):
        first, second = Sum(i, u[i] * outer(a - mu)), Sum(j, v[j] * outer(b - mu))
        C = d.define("C", first + second, "The co-moments of all the samples, about their mean.")
        moved = d.claim(
            Eq(C, C_a + w_a * outer(mean_a - mu) + C_b + w_b * outer(mean_b - mu)),
            "Measure each batch from its own mean. Its weighted deviations sum to zero, so the "
            "cross terms vanish.",
            label="parallel-axes",
        )
        comoment = d.rewrite(
            moved,
            C_a + C_b + w_a * w_b / (w_a + w_b) * outer(mean_b - mean_a),
            "Both offsets are multiples of the gap between the two means.",
            label="comoment",
        )

    return [weight, mean, comoment]
