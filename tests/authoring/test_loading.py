"""The derivations of a user's file."""

from derivations.authoring.loading import load_file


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
