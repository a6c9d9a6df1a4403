"""NIST's certified values, on the copies of its data that SciPy and statsmodels ship."""

import re
from importlib.resources import files

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.regression import parameters

from numeric import least_squares, simple_regression

LONGLEY = [
    (-3482258.63459582, 890420.383607373),
    (15.0618722713733, 84.9149257747669),
    (-0.358191792925910e-01, 0.334910077722432e-01),
    (-2.02022980381683, 0.488399681651699),
    (-1.03322686717359, 0.214274163161675),
    (-0.511041056535807e-01, 0.226073200069370),
    (1829.15146461355, 455.478499142212),
]


def assert_certified(fit, certified):
    estimates, stderrs = np.array(certified, dtype=float).T
    assert_allclose(parameters(fit), estimates, rtol=1e-12)
    assert_allclose([fit.intercept_stderr, *fit.coef_stderr], stderrs, rtol=1e-10)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("solver", [simple_regression, least_squares])
def test_norris(solver, exact):
    path = files("scipy") / "stats/tests/data/nist_linregress/Norris.dat"
    if not path.is_file():
        pytest.skip("this build of SciPy leaves out its test data")
    text = path.read_text()
    first, last = map(int, re.search(r"Data\s+\(lines (\d+) to (\d+)\)", text).groups())
    y, x = np.loadtxt(text.splitlines()[first - 1 : last]).T
    certified = re.findall(r"^\s*B\d+\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE)
    assert_certified(solver(x, y, exact=exact), certified)


@pytest.mark.parametrize("exact", [False, True])
def test_longley(exact):
    data = pytest.importorskip("statsmodels.datasets.longley").load_pandas()
    assert_certified(least_squares(data.exog, data.endog, exact=exact), LONGLEY)
