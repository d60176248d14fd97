"""The mapping, split over MPI ranks."""
