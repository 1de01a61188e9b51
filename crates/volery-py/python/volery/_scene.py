"""Scenes: what a world starts from."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import FileName, Floats, to_json, vectors
from .errors import InputError, SceneError, SceneNotFoundError


class Scene:
    """The parameters and the start of a run. A scene never changes, and it pickles.

    Parameters
    ----------
    scene
        A built-in name (see `scenes`), a scene file, a snapshot or a scene. Without it,
        the keywords describe a scene with one group, or with those in `groups`.
    changes
        Parameters by dotted path, such as ``{"groups.prey.count": 500}``.
    positions, velocities, goals
        Where the agents of a scene with one group start, a row each. Velocities are
        zero by default. Walkers start at rest, and can have goals instead.
    **keywords
        Keys of the scene (``seed``, ``dt``), of its world (``size``, ``edges``), or
        of every group that has them (``count``, ``noise``). A dict changes only the
        keys that it has, and None restores the default.

    Examples
    --------
    >>> Scene("predator", {"groups.hawks.count": 5}, separation={"radius": 20})
    <Scene 'predator': 155 agents in 2D>
    >>> Scene(model="vicsek", count=400, size=(10, 10), noise=1.5)["noise"]
    1.5
    """

    __slots__ = ("_core",)
    _core: _native.Scene

    def __init__(
        self,
        scene: Scene | FileName | None = None,
        changes: Mapping[str, Any] | None = None,
        *,
        positions: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        goals: ArrayLike | None = None,
        **keywords: Any,
    ) -> None:
        starts = {"positions": positions, "velocities": velocities, "goals": goals}
        self._core = load(scene, {**starts, **(changes or {}), **keywords}).at_start()

    @classmethod
    def from_toml(cls, text: str) -> Scene:
        """Read the text of a scene file."""
        return cls._wrap(_native.Scene.parse(text))

    @classmethod
    def _wrap(cls, core: _native.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._core = core
        return scene

    def replace(
        self, changes: Mapping[str, Any] | None = None, **keywords: Any
    ) -> Scene:
        """Return a scene that differs in some parameters, named as in `Scene`."""
        return Scene(self, changes, **keywords)

    def to_toml(self) -> str:
        """Return the text of a scene file, with every parameter spelled out."""
        return self._core.to_toml()

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._core.dimensions

    @property
    def population(self) -> int:
        """How many agents there are at the start."""
        return self._core.population

    @property
    def group_names(self) -> list[str]:
        """The names of the groups, in the order in which ids are given out."""
        return self._core.group_names

    def __getitem__(self, name: str) -> Any:
        """Return a parameter, such as ``scene["noise"]`` or ``scene["groups.prey"]``."""
        return json.loads(self._core.get(name))

    # Python would otherwise iterate by asking for scene[0].
    __iter__ = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._core.equals(other._core)

    def __hash__(self) -> int:
        return hash((self.population, *sorted(self.group_names)))

    def __getstate__(self) -> tuple[str, list[tuple[int, Floats]]]:
        return self._core.parts()

    def __setstate__(self, state: tuple[str, list[tuple[int, Floats]]]) -> None:
        self._core = _native.Scene.assemble(*state)

    def __repr__(self) -> str:
        size = f"{self.population:,} agents in {self.dimensions}D"
        return f"<Scene {self._core.name!r}: {size}>"


def scenes() -> list[str]:
    """Return the names of the built-in scenes."""
    return _native.scene_names()


def schema() -> dict[str, Any]:
    """Return the JSON Schema of a scene: each key's meaning, default, range and unit."""
    return dict(json.loads(_native.schema()))


def load(scene: Scene | FileName | None, changes: dict[str, Any]) -> _native.Scene:
    """Return a scene or a snapshot with some changes, which are taken from their dict."""
    positions, velocities, goals = (
        changes.pop(name, None) for name in ("positions", "velocities", "goals")
    )
    base = None if scene is None else _open(scene)
    if base is None and goals is not None:
        changes.setdefault("model", "walker")
    is_crowd = base.is_crowd if base else changes.get("model") == "walker"
    rows = None
    if positions is not None:
        if "count" in changes or "agents" in changes:
            raise InputError("positions cannot go with count or agents", "count")
        rows = start_rows(positions, velocities, goals, is_crowd, (2, 3))
    elif velocities is not None or goals is not None:
        raise InputError("velocities and goals need positions", "positions")
    if rows is not None and is_crowd:
        # The world is fitted round its walkers as the scene is read.
        changes["agents"], rows = rows, None
    text = to_json(changes)
    core = base.replace(text) if base else _native.Scene.compose(text)
    if positions is not None and len(core.group_names) != 1:
        raise InputError(
            "positions need a scene with one group; give each of several its "
            'rows, as in groups={"prey": {"agents": rows}}',
            "positions",
        )
    return core if rows is None else _placed(core, rows)


def start_rows(
    positions: ArrayLike,
    velocities: ArrayLike | None,
    goals: ArrayLike | None,
    is_crowd: bool,
    dimensions: tuple[int, ...],
) -> Floats:
    """Return each agent's position, and then its velocity or any goal."""
    places = vectors("positions", positions, (2,) if is_crowd else dimensions)
    count, width = places.shape
    if is_crowd and velocities is not None:
        raise InputError("walkers start at rest; give them goals", "velocities")
    if not is_crowd and goals is not None:
        raise InputError("only walkers have goals", "goals")
    if is_crowd and goals is None:
        return places
    name, rest = ("goals", goals) if is_crowd else ("velocities", velocities)
    rest = np.zeros(width) if rest is None else rest
    return np.hstack([places, vectors(name, rest, (width,), count)])


def _open(scene: Scene | FileName) -> _native.Scene:
    if isinstance(scene, Scene):
        return scene._core
    if not isinstance(scene, str | os.PathLike):
        raise TypeError(
            f"a scene is a name, a path or a Scene, not {type(scene).__name__}; "
            "arrays and dicts go in keywords"
        )
    try:
        core = _native.Scene.open(scene)
    except SceneError as error:
        if error.key or os.path.exists(scene):
            raise
        raise SceneNotFoundError(str(error)) from None
    for note in core.notes():
        warnings.warn(note, stacklevel=4)
    return core


def _placed(core: _native.Scene, rows: Floats) -> _native.Scene:
    if rows.shape[1] != 2 * core.dimensions:
        raise InputError(
            f"positions are {rows.shape[1] // 2}D, but the world is "
            f"{core.dimensions}D; give it a size with a number for each axis",
            "positions",
        )
    return _native.Scene.assemble(core.at_start().parts()[0], [(0, rows)])
