"""What a solver computes of a derivation's definitions, and a file with one faulty derivation."""

import derivations as dv
from derivations.authoring.loading import load_file


def test_a_concluded_definition_is_computed():
    (n,) = dv.sizes("n")
    i, x = dv.index("i", n), dv.vector("x", n)

    @dv.derivation
    def mean(d):
        return d.define(r"\hat{\mu}", dv.Sum(i, x[i]) / n)

    assert mean.lambdify()(x=[1, 2, 6]) == {"mu_hat": 3}


def test_a_fault_in_one_derivation_hides_no_other(tmp_path):
    (tmp_path / "two.py").write_text(
        "from derivations import derivation\n"
        "@derivation\ndef first(d):\n    d.solve(d.assume('a^2 = 1'), 'b')\n"
        "@derivation\ndef second(d):\n    return d.claim('a + a = 2 a')\n"
    )
    first, second = load_file(tmp_path / "two.py")
    assert second.proved
    assert (first.steps[-1].status, first.steps[-1].reason) == ("error", "Stopped at line 4.")
    assert "no equation in the symbol b" in first.steps[-1].verdict.message
