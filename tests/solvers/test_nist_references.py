"""NIST's certified values, from its own files, which are not part of the project."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.regression import parameters

from numeric import least_squares, polynomial_regression, simple_regression

FOLDER = Path(os.environ.get("NIST_FOLDER") or Path(__file__).parents[3] / "shared" / "nist")


@pytest.mark.parametrize(
    ("name", "solver"),
    [
        ("Norris", simple_regression),
        ("Norris", least_squares),
        ("Longley", least_squares),
        ("Filip", lambda x, y: polynomial_regression(x, y, 10)),
    ],
)
def test_ten_certified_digits(name, solver):
    path = FOLDER / f"{name}.dat"
    if not path.is_file():
        pytest.skip(f"NIST's {path.name} is not in {FOLDER}: set NIST_FOLDER to its folder")
    text = path.read_text()
    first, last = map(int, re.search(r"Data\s+\(lines (\d+) to (\d+)\)", text).groups())
    data = np.loadtxt(text.splitlines()[first - 1 : last])
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)\s+(\S+)\s*$", text, re.M), dtype=float)
    fit = solver(data[:, 1:], data[:, 0])
    assert_allclose(parameters(fit), certified[:, 0], rtol=1e-10)
    assert_allclose([fit.intercept_stderr, *fit.coef_stderr], certified[:, 1], rtol=1e-10)
