import pytest

pytest.register_assert_rewrite("tests.coupling.cases")

from tests.coupling.cases import Run  # noqa: E402


@pytest.fixture
def case(tmp_path):
    """Makes a `Run` from a configuration's text, and ends its processes afterwards."""
    runs = []

    def make(text):
        runs.append(Run(tmp_path / f"case-{len(runs)}", text))
        return runs[-1]

    yield make
    for run in runs:
        run.stop()


@pytest.fixture
def compare(case):
    """Runs a case through a bridge and directly, with the same solvers."""

    def both_ways(text, *convert, **solvers):
        return case(text).convert(*convert).go(**solvers), case(text).go(**solvers)

    return both_ways
