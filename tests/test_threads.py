import multiprocessing

import numpy as np
import pytest

from unfold_precice import InputError, set_threads
from unfold_precice.threads import in_parallel, thread_count


@pytest.fixture(autouse=True)
def default_threads():
    yield
    set_threads(None)


def visits(count=10_000):
    counts = np.zeros(count, int)

    def visit(start, stop):
        counts[start:stop] += 1

    in_parallel(visit, count)
    return set(counts.tolist())


@pytest.mark.parametrize("threads", [1, 3])
def test_every_index_is_visited_once(threads):
    set_threads(threads)
    assert visits() == {1}


def test_a_forked_child_gets_threads_of_its_own():
    set_threads(2)
    visits()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(visits).get(timeout=30) == {1}


def test_the_call_overrides_the_environment(monkeypatch):
    monkeypatch.setenv("UNFOLD_PRECICE_THREADS", "5")
    assert thread_count() == 5
    set_threads(2)
    assert thread_count() == 2


@pytest.mark.parametrize("count", [0, -1, 1.5, "many", 10**6])
def test_bad_counts_are_refused(count):
    with pytest.raises(InputError, match="whole number"):
        set_threads(count)
