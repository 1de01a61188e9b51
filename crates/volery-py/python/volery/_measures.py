"""Measures of plain arrays, and statistics over time."""

import json
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    LARGEST,
    Floats,
    Names,
    floats,
    listed,
    periods,
    positive,
    vectors,
)
from .errors import InputError

_USUAL = (
    "polarization",
    "mean_speed",
    "milling",
    "nearest_distance",
    "flocks",
    "largest_flock",
)


class Correlation(NamedTuple):
    """How alike two agents' departures from the mean velocity are, by distance."""

    distances: Floats
    """The middle of each bin."""
    values: Floats
    """The mean product of the departures, over the mean square of one."""
    pairs: NDArray[np.int64]
    """How many pairs each bin has."""


class Statistics(NamedTuple):
    """What the samples of a measure come to."""

    samples: int
    mean: float
    error: float
    """The standard error of the mean, allowing for autocorrelation."""
    deviation: float
    correlation_time: float
    """How many consecutive samples are worth one independent one."""
    binder: float
    """The Binder cumulant."""


def measure(
    positions: ArrayLike,
    velocities: ArrayLike | None = None,
    *,
    names: Names = _USUAL,
    period: ArrayLike | None = None,
    link: float | None = None,
) -> dict[str, float]:
    """Measure agents at one moment, such as real animals, as a world's are measured.

    Parameters
    ----------
    positions, velocities
        A row for each agent. One whose position has a NaN is left out, and one whose
        velocity has counts only in the measures of positions.
    names
        As for `World.measure`. A measure that cannot be taken is NaN.
    period
        The size of a space whose edges wrap, with 0 for an axis that does not.
    link
        Agents nearer than this are in one sub-flock; by default the 7 nearest are.

    Examples
    --------
    >>> measure([[0, 0], [3, 4]], [[1, 0], [-1, 0]])["nearest_distance"]
    5.0
    """
    places = vectors("positions", positions, (2, 3))
    count, width = places.shape
    unknown = np.full(width, np.nan)
    moves = unknown if velocities is None else velocities
    moves = vectors("velocities", moves, (width,), count)
    for name, values in ("positions", places), ("velocities", moves):
        if np.any(np.abs(values) > LARGEST):
            raise InputError(f"{name} must be NaN or within ±{LARGEST:g}", name)
    moves = np.where(np.isnan(moves).any(axis=1, keepdims=True), unknown, moves)
    there, names = ~np.isnan(places).any(axis=1), listed(names)
    space = periods(period, (width,)), positive("link", link)
    found = _native.measure_arrays(names, places[there], moves[there], *space)
    return dict(zip(names, found, strict=True))


def statistics(samples: ArrayLike) -> Statistics:
    """Sum up equally spaced samples, such as a column of `World.observe`."""
    values = floats("samples", samples)
    if values.ndim != 1 or not values.size or not np.isfinite(values).all():
        raise InputError("samples must be one row of finite numbers", "samples")
    found = json.loads(_native.statistics(np.require(values, requirements=("C", "A"))))
    return Statistics(**found)
