"""What every test shares: a cache of its own, and settings that make it cheaper."""

import gc
import os

import pytest

# There is a worker for each core already, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)  # Proofs make millions of small tuples, and few cycles.


@pytest.fixture(autouse=True, scope="session")
def cache_of_its_own(tmp_path_factory):
    """No test reads or writes the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
