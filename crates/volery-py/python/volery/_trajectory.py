"""Recorded runs, as arrays and as tables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FileName, Floats, Names, listed, periods, positive
from ._measures import measure
from ._table import Table

if TYPE_CHECKING:
    import pandas
    import polars


class Trajectory:
    """The frames of a run, from `World.record` or `read_trajectory`."""

    steps: NDArray[np.int64]
    """The step of each frame."""
    times: Floats
    """The time of each frame."""
    dimensions: int
    """2 or 3."""
    group_names: list[str]
    """The names of the groups."""
    period: list[float]
    """The length after which each axis repeats; 0 where it does not."""
    measures: Table
    """For each frame its step, time, number of agents and the measures asked for."""

    def __init__(
        self,
        columns: dict[str, NDArray[Any]],
        dimensions: int,
        group_names: list[str],
        period: list[float],
        measures: Sequence[str] = (),
    ) -> None:
        self.measures = measure_table(columns, measures)
        self.steps, self.times = self.measures["step"], self.measures["time"]
        self.dimensions = dimensions
        self.group_names = group_names or ["agents"]
        self.period = period or [0.0] * dimensions
        # A row for each agent of each frame, so that memory follows who was there.
        self._counts = self.measures["agents"]
        self._ids, self._groups = columns["ids"], columns["groups"]
        self._positions = columns["positions"].reshape(-1, dimensions)
        self._velocities = columns["velocities"].reshape(-1, dimensions)

    @cached_property
    def positions(self) -> Floats:
        """Shaped (frames, agents, dimensions); NaN where an agent is not there."""
        return self._by_frame(self._positions)

    @cached_property
    def velocities(self) -> Floats:
        """Shaped (frames, agents, dimensions); NaN where an agent is not there."""
        return self._by_frame(self._velocities)

    @cached_property
    def ids(self) -> NDArray[np.uint32]:
        """The id of each agent that was ever there, ascending."""
        return self._ids[self._first_rows]

    @cached_property
    def groups(self) -> NDArray[np.uint16]:
        """The group of each of those, as an index into `group_names`."""
        return self._groups[self._first_rows]

    def measure(self, names: Names, *, link: float | None = None) -> Table:
        """Measure each frame as `volery.measure` does, with a row for each."""
        names, starts = listed(names), np.cumsum(self._counts)[:-1]
        frames = zip(
            np.split(self._positions, starts),
            np.split(self._velocities, starts),
            strict=True,
        )
        found = [
            measure(*frame, names=names, period=self.period, link=link)
            for frame in frames
        ]
        columns = {name: np.array([row[name] for row in found]) for name in names}
        return Table(step=self.steps, time=self.times, agents=self._counts, **columns)

    def to_table(self) -> Table:
        """Return a row for each agent of each frame, with the columns of a CSV file."""
        return self._table(np.array(self.group_names, object)[self._groups])

    def to_pandas(self) -> pandas.DataFrame:
        """Return `to_table` as a pandas data frame, with the group as a category."""
        import pandas

        codes, names = self._groups.astype(np.int16), pandas.Index(self.group_names)
        return self._table(pandas.Categorical.from_codes(codes, names)).to_pandas()

    def to_polars(self) -> polars.DataFrame:
        """Return `to_table` as a polars data frame, with the group as an enum."""
        import polars

        names = polars.Series(self.group_names, dtype=polars.Enum(self.group_names))
        return self._table(names.gather(self._groups)).to_polars()

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        size = f"{len(self):,} frames of {len(self.ids):,} agents"
        return f"<Trajectory: {size} in {self.dimensions}D>"

    def _table(self, groups: Any) -> Table:
        table = Table(
            step=self.steps.repeat(self._counts),
            time=self.times.repeat(self._counts),
            id=self._ids.astype(np.int64),
            group=groups,
        )
        table.update(zip("xyz", self._positions.T, strict=False))
        table.update(zip(["vx", "vy", "vz"], self._velocities.T, strict=False))
        return table

    @cached_property
    def _is_steady(self) -> bool:
        """Whether all frames have the same agents."""
        if np.any(self._counts != self._counts[0]):
            return False
        ids = self._ids.reshape(len(self), self._counts[0])
        return bool(np.all(ids == ids[0]))

    @cached_property
    def _first_rows(self) -> NDArray[np.intp]:
        if self._is_steady:
            return np.arange(self._counts[0])
        return np.unique(self._ids, return_index=True)[1]

    def _by_frame(self, rows: Floats) -> Floats:
        shape = (len(self), len(self.ids), self.dimensions)
        if self._is_steady:
            return rows.reshape(shape)
        array = np.full(shape, np.nan)
        frames = np.arange(len(self)).repeat(self._counts)
        array[frames, self.ids.searchsorted(self._ids)] = rows
        return array


def read_trajectory(
    file: FileName,
    *,
    fps: float | None = None,
    unit: float | None = None,
    period: ArrayLike | None = None,
) -> Trajectory:
    """Read any trajectory that ``volery measure`` reads: Volery's own, or real tracks.

    Velocities that the file lacks are central differences.

    Parameters
    ----------
    fps
        Frames a second, in place of the file's.
    unit
        The metres in one of the file's lengths, in place of the file's.
    period
        The size of a space whose edges wrap, with 0 for an axis that does not.
    """
    options = positive("fps", fps), positive("unit", unit), periods(period, (2, 3))
    return Trajectory(*_native.read_trajectory(file, *options))


def measure_table(columns: dict[str, NDArray[Any]], names: Sequence[str]) -> Table:
    """Return what a native recording holds for each frame."""
    table = Table(
        step=columns["steps"].astype(np.int64),
        time=columns["times"],
        agents=columns["counts"].astype(np.int64),
    )
    values = columns["measures"].reshape(len(table["step"]), len(names))
    table.update(zip(names, values.T.copy(), strict=True))
    return table
