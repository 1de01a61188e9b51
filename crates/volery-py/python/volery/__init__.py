"""Flocks, swarms and crowds that are fast to run and the same on every machine.

>>> import volery
>>> world = volery.World("standard", seed=1)
>>> world.step(100)
>>> world.positions.shape
(150, 2)
"""

from . import _native
from ._measures import Correlation, Statistics, measure, statistics
from ._media import Media
from ._scene import Scene, scenes, schema
from ._sweep import Sweep, sweep
from ._table import Table
from ._trajectory import Trajectory, read_trajectory
from ._tune import Tuning, tune
from ._world import World
from .errors import (
    InputError,
    OutputError,
    SceneError,
    SceneNotFoundError,
    VoleryError,
)

__version__: str = _native.VERSION

__all__ = [
    "Correlation",
    "InputError",
    "Media",
    "OutputError",
    "Scene",
    "SceneError",
    "SceneNotFoundError",
    "Statistics",
    "Sweep",
    "Table",
    "Trajectory",
    "Tuning",
    "VoleryError",
    "World",
    "measure",
    "read_trajectory",
    "scenes",
    "schema",
    "statistics",
    "sweep",
    "tune",
]
