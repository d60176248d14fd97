"""Face labels and a pressure for real blades, from their own geometry and cells alone."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from unfold_precice.arrays import Floats

from ..geometry import Sample

_STATIONS = 200
_SMOOTHING_STATIONS = 12
_EDGE_COSINE = 0.3  # a cell that is steeper against the planform belongs to neither face


class Planform:
    """A blade seen along its thinnest direction. Its span is the longest side of its box."""

    def __init__(self, blade: Sample):
        span = np.eye(3)[np.ptp(blade.points, axis=0).argmax()]
        centred = blade.points - blade.points.mean(axis=0)
        chord = np.linalg.svd(centred - np.outer(centred @ span, span), full_matrices=False)[2][0]
        self._axes = np.array([chord, span, np.cross(chord, span)])
        self._low = (blade.points @ self._axes.T).min(axis=0)
        self._extent = np.ptp(blade.points @ self._axes.T, axis=0)
        self._outline = self._inner_outline(blade)

    def labelled(self, sample: Sample) -> Sample:
        """With `face` and `pressure` set. Without cells, the faces cannot differ."""
        if not sample.cells:
            return replace(sample, pressure=self.pressure(sample.points, 0 * sample.face))
        upward = self._upward(sample)
        cosine = upward / np.linalg.norm(sample.area_vectors, axis=1)
        off_top = sample.lumped(1.0 * (cosine < _EDGE_COSINE))
        off_bottom = sample.lumped(1.0 * (cosine > -_EDGE_COSINE))
        pressure = self.pressure(sample.points, np.sign(sample.lumped(upward)))
        return replace(sample, pressure=pressure, face=1.0 * (off_top == 0) - (off_bottom == 0))

    def pressure(self, points: Floats, face: Floats) -> Floats:
        """A wave over the planform, and a lift that fades before the faces meet."""
        x, z, _ = self._fractions(points).T
        front, back = self._outline(z).T
        c = np.clip((x - front) / np.maximum(back - front, 1e-9), 0, 1)
        lift = (4 * c * (1 - c)) ** 2 * np.sin(np.pi * z) ** 2
        return 0.5 * np.cos(3 * x + 2 * z) - face * lift

    def _fractions(self, points: Floats) -> Floats:
        return (points @ self._axes.T - self._low) / self._extent

    def _upward(self, sample: Sample) -> Floats:
        """Projected areas, signed so that the volume between the faces is positive."""
        upward = sample.area_vectors @ self._axes[2]
        heights = self._fractions(sample.points)[sample.simplices, 2].mean(axis=1)
        return upward * np.sign(upward @ (heights - heights.mean()))

    def _inner_outline(self, blade: Sample) -> CubicSpline:
        """Both edges along the span, moved inwards far enough to be smoothed within the blade."""
        x, z, _ = np.moveaxis(self._fractions(blade.points)[blade.sides.T], -1, 0)
        stations = (np.arange(_STATIONS) + 0.5) / _STATIONS
        edges = []
        for station in stations:
            cut = (z[0] < station) != (z[1] < station)
            crossings = x[0, cut] + (x[1] - x[0])[cut] * (station - z[0, cut]) / (z[1] - z[0])[cut]
            edges.append([-crossings.min(), crossings.max()])
        eroded = minimum_filter1d(edges, 2 * _SMOOTHING_STATIONS + 1, axis=0)
        smooth = gaussian_filter1d(eroded, _SMOOTHING_STATIONS / 3, axis=0, truncate=3)
        return CubicSpline(stations, smooth * [-1, 1])
