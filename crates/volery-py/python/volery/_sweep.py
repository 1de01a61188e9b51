"""A scene over many values of its parameters."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._arguments import FileName, Names, listed, thread_count, to_json, whole
from ._media import Media
from ._scene import Scene
from ._table import Table, column_of
from .errors import InputError

if TYPE_CHECKING:
    import pandas
    import polars

Progress: TypeAlias = Callable[[int, int], object]


class Sweep:
    """The result of `sweep`. Jupyter shows its plot."""

    runs: Table
    """A row for each run, with the columns of ``volery sweep``'s table."""
    means: Table
    """A row for each combination: each measure's mean, and its ``_error``.

    The last parameter changes fastest, so a column reshapes to the values' grid.
    """

    def __init__(self, found: dict[str, Any]) -> None:
        self.runs = _table(found["header"], found["rows"])
        self.means = _table(found["parameters"], found["combinations"])
        for name, rows in found["means"].items():
            name = f"measured_{name}" if name in found["parameters"] else name
            self.means.update(_table([name, f"{name}_error"], rows))
        self._plots: dict[str, str] = found["plots"]

    def plot(self, measure: str | None = None) -> Media:
        """Return an SVG of a measure against the first parameter, with error bars."""
        name = next(iter(self._plots)) if measure is None else measure
        if name not in self._plots:
            known = ", ".join(self._plots)
            raise InputError(f"the sweep measured {known}, not {name}", "measure")
        return Media(self._plots[name].encode(), "svg")

    def to_pandas(self) -> pandas.DataFrame:
        """Return `runs` as a pandas data frame."""
        return self.runs.to_pandas()

    def to_polars(self) -> polars.DataFrame:
        """Return `runs` as a polars data frame."""
        return self.runs.to_polars()

    def _repr_svg_(self) -> str | None:
        return self.plot()._repr_svg_()

    def __repr__(self) -> str:
        return repr(self.means)


def sweep(
    scene: Scene | FileName | None,
    vary: Mapping[str, Iterable[Any]],
    *,
    replicates: int = 4,
    measures: Names = (),
    burn_in: int | None = None,
    every: int = 10,
    keep_density: bool = False,
    threads: int | None = None,
    journal: FileName | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Sweep:
    """Run a scene with every combination of some values, on all cores.

    The numbers are those of ``volery sweep``, and depend on the arguments alone.

    Parameters
    ----------
    scene, **keywords
        The scene and changes to it, as for `Scene`. Its ``steps`` are each run's, and
        its ``seed`` picks theirs.
    vary
        The values of each parameter, or a range as text: ``"0..5:0.5"``. Values of
        ``density`` size a flock's world.
    replicates
        How many runs each combination gets.
    measures
        What to measure besides the usual, such as polarization and mean speed.
    burn_in, every
        The steps before the first sample (half of a flock's run, none of a crowd's),
        and those between samples.
    keep_density
        Whether the world grows with a ``count`` that varies.
    threads
        How many; by default one a core.
    journal
        A file that keeps each finished run, from which the same call goes on.
    progress
        Called from any thread with how many runs are done, and of how many.

    Examples
    --------
    >>> found = sweep("vicsek", {"noise": [1, 5]}, replicates=2, steps=200)
    >>> found.means["polarization"].round().tolist()
    [1.0, 0.0]
    """
    design = {
        "vary": to_json(dict(vary)),
        "replicates": whole("replicates", replicates, 1, 2**31),
        "burn_in": burn_in and whole("burn_in", burn_in),
        "every": whole("every", every, 1),
        "keep_density": keep_density,
        "measures": listed(measures),
    }
    base = Scene(scene, **keywords)._core
    found = _native.sweep(base, design, job(threads, journal, progress))
    return Sweep(json.loads(found))


def job(
    threads: int | None, journal: FileName | None, progress: Progress | None
) -> dict[str, Any]:
    """Return how a sweep or a search is carried out."""
    return {"threads": thread_count(threads), "journal": journal, "progress": progress}


def _table(names: list[str], rows: list[list[Any]]) -> Table:
    return Table(zip(names, map(column_of, zip(*rows, strict=True)), strict=True))
