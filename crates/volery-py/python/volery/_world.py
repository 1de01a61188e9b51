"""A world in motion: its agents, its edits and its measures."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    FileName,
    Floats,
    Names,
    floats,
    listed,
    positive,
    thread_count,
    to_json,
    vectors,
    whole,
)
from ._measures import Correlation
from ._reading import reading
from ._runs import Runs
from ._scene import Scene, load, start_rows
from .errors import InputError

_LAST_ID = 2**32 - 1
_NOTHING: Any = object()


class World(Runs):
    """A scene in motion. The same scene and seed give the same bits everywhere.

    Every array has a row for each agent, in the order of their ids, and is a read-only
    copy: assign a whole array to change the world. A world pickles and copies with all
    its state.

    Parameters
    ----------
    scene
        A built-in name, a scene file, a snapshot or a `Scene`. Without it, the
        keywords describe the scene.
    changes, **keywords
        Parameters, and arrays of ``positions`` and ``velocities``, as for `Scene`.
    threads
        How many threads a large world uses; by default one a core.
    search
        How neighbours are found. Like `threads`, it changes only the speed.
    device
        What takes the steps. A GPU runs flocks only, and agrees with the CPU within
        rounding. The agents stay on it until something reads or changes them.

    Examples
    --------
    >>> world = World("vicsek", seed=3, noise=1.0)
    >>> world.step(500)
    >>> world.measure("polarization") > 0.8
    True
    >>> World(positions=[[10, 10], [20, 10]], velocities=[2, 0], size=(100, 50))
    <World: 2 agents in 2D at step 0>
    """

    __slots__ = ()

    def __init__(
        self,
        scene: Scene | FileName | None = None,
        changes: Mapping[str, Any] | None = None,
        *,
        threads: int | None = None,
        search: Literal["grid", "brute", "kd-tree", "bvh"] = "grid",
        device: Literal["cpu", "gpu"] = "cpu",
        **keywords: Any,
    ) -> None:
        start = load(scene, {**(changes or {}), **keywords})
        self._core = _native.World(start, thread_count(threads))
        self._core.set_search(search)
        self._core.set_device(device)

    @property
    def device(self) -> str:
        """``"cpu"``, or the name of the GPU that takes the steps."""
        return self._core.device()

    @classmethod
    def _wrap(cls, core: _native.World) -> World:
        world = cls.__new__(cls)
        world._core = core
        return world

    @property
    def positions(self) -> Floats:
        """Where the agents are, shaped (agents, dimensions)."""
        return reading(self._core.positions())

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self._assign("positions", positions)

    @property
    def velocities(self) -> Floats:
        """How they move, in length per time, shaped (agents, dimensions)."""
        return reading(self._core.velocities())

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self._assign("velocities", velocities)

    @property
    def ids(self) -> NDArray[np.uint32]:
        """The agents' ids, ascending. An id never changes, and is given out once."""
        return reading(self._core.ids())

    @property
    def groups(self) -> NDArray[np.uint16]:
        """Each agent's group, as an index into `group_names`."""
        return reading(self._core.groups())

    @property
    def group_names(self) -> list[str]:
        """The names of the groups."""
        return self._core.scene().group_names

    @property
    def radii(self) -> Floats:
        """The walkers' radii in metres; empty for a flock."""
        return reading(self._core.radii())

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._core.dimensions()

    @property
    def steps_taken(self) -> int:
        """How many steps the world has taken."""
        return self._core.steps_taken()

    @property
    def time(self) -> float:
        """The simulated time since the start."""
        return self._core.time()

    @property
    def is_finished(self) -> bool:
        """Whether this is a crowd that has left, with nobody still to come."""
        return self._core.is_finished()

    @property
    def hash(self) -> str:
        """A fingerprint of every agent's state, as `volery run` prints it."""
        return f"{self._core.hash():016x}"

    @property
    def scene(self) -> Scene:
        """The present parameters. It has each group's size, but not its agents."""
        return Scene._wrap(self._core.scene())

    def get(self, name: str) -> Any:
        """Return a parameter's present value, by its name or its dotted path."""
        return self.scene[name]

    @overload
    def set(self, name: str, value: Any, /) -> None: ...
    @overload
    def set(self, changes: Mapping[str, Any] = ..., /, **keywords: Any) -> None: ...
    def set(self, first: Any = (), value: Any = _NOTHING, /, **keywords: Any) -> None:
        """Change parameters, named as for `Scene`: all of them, or on an error none.

        A higher ``count`` adds agents at random, and a lower one removes the newest.

        >>> world = World("predator")
        >>> world.set(edges="bounce", max_force=0.2)
        >>> world.set("groups.hawks.count", 3)
        >>> len(world)
        153
        """
        if isinstance(first, str) != (value is not _NOTHING):
            raise TypeError("set takes a name and a value, a dict, or keywords")
        changes = {first: value} if isinstance(first, str) else dict(first)
        self._core.set(to_json(changes | keywords))

    def set_forces(self, forces: ArrayLike | None) -> None:
        """Give each agent of a flock an extra acceleration, until it is set again.

        One vector is for all agents, and None takes the forces away. Agents that are
        added later have none.
        """
        if forces is None:
            self._core.clear_forces()
        else:
            self._assign("forces", forces)

    def _assign(self, name: str, values: ArrayLike) -> None:
        rows = vectors(name, values, (self.dimensions,), len(self))
        self._core.set_vectors(name, rows)

    def add(
        self,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        *,
        goals: ArrayLike | None = None,
        group: str | None = None,
    ) -> NDArray[np.uint32]:
        """Add agents, all of them or on an error none, and return their ids.

        They join the first group unless another is named. Velocities are zero by
        default. Walkers start at rest, and go to their `goals` or else their group's.
        """
        scene = self._core.scene()
        rows = start_rows(
            positions, velocities, goals, scene.is_crowd, (scene.dimensions,)
        )
        if scene.is_crowd and goals is None:
            rows = np.hstack([rows, np.full_like(rows, np.nan)])
        first = next(iter(scene.group_names), "")
        return self._core.add(first if group is None else group, rows)

    def remove(self, agents: ArrayLike) -> int:
        """Remove agents by their ids or by a mask, and return how many there were.

        >>> world = World("standard")
        >>> world.remove([0, 1, 2])
        3
        >>> removed = world.remove(world.positions[:, 0] > 640)
        """
        given = np.asarray(agents)
        if given.dtype == bool:
            ids = self.ids
            if given.shape != ids.shape:
                message = f"a mask must have the shape {ids.shape}, not {given.shape}"
                raise InputError(message, "agents")
            return self._core.remove(ids[given])
        numbers = floats("ids", given).ravel()
        if not np.array_equal(numbers, numbers.round().clip(0, _LAST_ID)):
            raise InputError(f"ids are whole numbers from 0 to {_LAST_ID}", "agents")
        return self._core.remove(numbers.astype(np.uint32))

    def startle(self, center: ArrayLike, radius: float) -> int:
        """Send the agents near a point away at top speed, and return their number."""
        [point] = vectors("center", center, (self.dimensions,), 1)
        return self._core.startle(list(point), radius)

    def send(self, walker: int, goal: ArrayLike) -> None:
        """Give the walker with an id a new goal."""
        [point] = vectors("goal", goal, (2,), 1)
        self._core.send(whole("walker", walker, most=_LAST_ID), list(point))

    def measures(self) -> dict[str, Any]:
        """Return the `measures` of ``volery run --json``, at the cost of a few steps."""
        return dict(json.loads(self._core.measures()))

    def measure(
        self, name: str, *, group: Names | None = None, link: float | None = None
    ) -> float:
        """Return one measure, which is NaN if there are too few agents for it.

        Parameters
        ----------
        name
            ``polarization``, ``mean_speed``, ``mean_neighbors``, ``milling``,
            ``nearest_distance``, ``flocks``, ``largest_flock``, ``correlation_length``
            or ``extent``; or one of a crowd's by its path, such as ``lines.door.flow``.
        group
            Take only these groups. A crowd's own measures are always of all.
        link
            Agents nearer than this are in one sub-flock; by default their rule says.
        """
        return self._core.measure(name, _selection(group, link))

    def flock_sizes(
        self, *, group: Names | None = None, link: float | None = None
    ) -> NDArray[np.int64]:
        """Return the size of each sub-flock, the largest first; see `measure`."""
        return np.array(self._core.flock_sizes(_selection(group, link)), np.int64)

    def correlation(self, *, group: Names | None = None) -> Correlation:
        """Return the connected correlation of the velocities, by distance."""
        distances, values, pairs = self._core.correlation(_selection(group, None))
        return Correlation(np.array(distances), np.array(values), np.array(pairs))

    def copy(self) -> World:
        """Return a world that goes on as this one would, apart from it."""
        return self._wrap(self._core.copy())

    __copy__ = copy

    def __len__(self) -> int:
        return self._core.len()

    def __getstate__(self) -> tuple[bytes, int, str, str]:
        core, device = self._core, "cpu" if self.device == "cpu" else "gpu"
        return core.snapshot(), core.threads(), core.search(), device

    def __setstate__(self, state: tuple[bytes, int, str, str]) -> None:
        snapshot, threads, search, device = state
        self._core = _native.World.restore(snapshot, threads)
        self._core.set_search(search)
        self._core.set_device(device)

    def __repr__(self) -> str:
        size = f"{len(self):,} agents in {self.dimensions}D"
        return f"<World: {size} at step {self.steps_taken:,}>"


def _selection(
    group: Names | None, link: float | None
) -> tuple[list[str] | None, float | None]:
    return None if group is None else listed(group), positive("link", link)
