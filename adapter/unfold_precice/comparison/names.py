"""What can be compared. Imports nothing heavy."""

from ..settings import FIT_UNFOLDINGS, UNFIT_UNFOLDINGS

BASELINES = ("nearest-neighbour", "least-squares-3d", "projection", "rbf")
USUAL_METHODS = (*BASELINES, *FIT_UNFOLDINGS, "atlas")
METHODS = (*BASELINES, *FIT_UNFOLDINGS, *UNFIT_UNFOLDINGS, "atlas")
