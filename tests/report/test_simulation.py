"""The simulation agrees with the proved moments, and notices wrong ones."""

from dataclasses import replace

import numpy as np
import pytest

from derivations import load
from derivations.report.plotting import sampling_distribution
from derivations.report.simulation import Experiment, simulated


@pytest.fixture(scope="module")
def experiment():
    return Experiment.drawn(np.random.default_rng(0))


def disagreeing(experiment):
    found = simulated({"estimator-moments": load("estimator-moments")}, experiment)
    return [each.reference for each in found if each.status != "agrees"]


def test_noise_that_is_a_tenth_too_large_spoils_the_variances_alone(experiment):
    louder = replace(experiment, noise=1.1 * experiment.noise)
    assert disagreeing(louder) == ["their covariance", "mean of RSS", "its variance"]


def test_noise_that_leans_on_the_inputs_spoils_the_means(experiment):
    leaning = replace(experiment, noise=experiment.noise + 0.1 * experiment.X[:, 0])
    assert disagreeing(leaning) == ["mean of the coefficients", "mean of a slope"]


def test_the_curve_has_the_moments_that_it_is_given(experiment):
    x, y = sampling_distribution(experiment.slopes(), 2, 0.25).axes[0].lines[0].get_xydata().T
    assert np.average(x, weights=y) == pytest.approx(2)
    assert np.average((x - 2) ** 2, weights=y) == pytest.approx(0.25, rel=1e-3)
