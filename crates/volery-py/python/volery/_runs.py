"""The ways to step a world: bare, into arrays, into files, or into a video."""

import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _native
from ._arguments import FileName, Names, listed, positive, whole
from ._media import Media
from ._table import Table
from ._trajectory import Trajectory, measure_table
from .errors import InputError

Theme: TypeAlias = Literal["dark", "light"]
ColorBy: TypeAlias = Literal["heading", "speed", "group"]
Size: TypeAlias = tuple[int, int]


class Runs:
    """The half of `World` that takes steps.

    Each way lets other Python threads run, stops at Ctrl-C between two steps, and
    ends early when a crowd has left. Without `steps`, it goes to the scene's end.
    """

    __slots__ = ("__weakref__", "_core")
    _core: _native.World

    def step(self, steps: int = 1) -> None:
        """Move all agents at once by ``dt``, so many times or until a crowd has left."""
        self._core.step(whole("steps", steps))

    def record(
        self, steps: int | None = None, *, every: int = 1, measures: Names = ()
    ) -> Trajectory:
        """Take steps, and return the present frame and `every` so many after it.

        Any `measures`, named as for `measure`, are taken of those frames too.

        >>> World("standard").record(100, every=10).positions.shape
        (11, 150, 2)
        """
        names, scene = listed(measures), self._core.scene()
        columns = self._core.record(
            self._steps(steps), whole("every", every, 1), True, names
        )
        groups, period = self._core.scene().group_names, self._core.period()
        return Trajectory(columns, scene.dimensions, groups, period, names)

    def observe(
        self,
        steps: int | None = None,
        measures: Names = "polarization",
        *,
        every: int = 1,
    ) -> Table:
        """Like `record`, but keep only the measures: a table with a row a sample.

        >>> list(World("mill").observe(100, ["milling", "flocks"], every=10))
        ['step', 'time', 'agents', 'milling', 'flocks']
        """
        names = listed(measures)
        columns = self._core.record(
            self._steps(steps), whole("every", every, 1), False, names
        )
        return measure_table(columns, names)

    def follow_turn(
        self, steps: int | None = None, *, angle: float | None = None
    ) -> dict[str, Any] | None:
        """Take steps, and return how a turn crossed the flock, or None if none did.

        An agent has turned once it is `angle` radians (0.2) off its present heading.
        The result has the front's ``speed``, ``exponent``, ``attenuation``, the share
        that it ``reached``, and its ``points``.
        """
        front = self._core.front(self._steps(steps), positive("angle", angle, 3))
        return json.loads(front) or None

    def run(
        self,
        steps: int | None = None,
        *,
        out: FileName | Iterable[FileName] = (),
        every: int = 1,
        size: Size | None = None,
        theme: Theme = "dark",
        color_by: ColorBy | None = None,
        trails: int | None = None,
        speed: float = 1.0,
    ) -> None:
        """Take steps, and stream them to files as ``volery run`` does.

        Parameters
        ----------
        steps
            How many; by default those that the scene has left.
        out
            One file or several. The extension picks the format: ``.parquet``,
            ``.csv``, ``.xyz``, ``.txt`` (for PedPy), ``.png``, ``.gif``, ``.mp4``,
            ``.glb`` or ``.snapshot``. After Ctrl-C they are complete up to there.
        every
            A trajectory keeps the steps that are multiples of this.
        size, theme, color_by, trails
            A picture's width and height in pixels, its look, what colours show, and
            how many steps a trail lasts.
        speed
            At 1 a video shows flocks at 60 steps a second, and walkers in real time.
        """
        files = [out] if isinstance(out, str | os.PathLike) else list(out)
        if size is not None and len(size) != 2:
            raise InputError("size must be a width and a height in pixels", "size")
        look = {
            "size": size and [whole("size", side, 1, 2**31) for side in size],
            "theme": theme,
            "color_by": color_by,
            "trails": trails and whole("trails", trails),
            "speed": speed,
        }
        self._core.write_files(
            self._steps(steps), whole("every", every, 1), files, look
        )

    def save(self, file: FileName) -> None:
        """Write the present moment, as a ``.snapshot`` or in another format of `run`."""
        self.run(0, out=file)

    def picture(
        self,
        *,
        size: Size | None = None,
        theme: Theme = "dark",
        color_by: ColorBy | None = None,
    ) -> Media:
        """Paint the present moment as a PNG. The options are those of `run`."""
        return self._paint("png", 0, size=size, theme=theme, color_by=color_by)

    def video(
        self,
        steps: int | None = None,
        *,
        format: Literal["gif", "mp4"] = "gif",
        size: Size | None = None,
        theme: Theme = "dark",
        color_by: ColorBy | None = None,
        trails: int | None = None,
        speed: float = 1.0,
    ) -> Media:
        """Take steps, and film them. MP4 is far smaller, and needs the program ffmpeg.

        The options are those of `run`.
        """
        if format not in ("gif", "mp4"):
            raise InputError(f'format must be "gif" or "mp4", not {format!r}', "format")
        look = {"size": size, "theme": theme, "color_by": color_by, "trails": trails}
        return self._paint(format, steps, speed=speed, **look)

    def _paint(self, format: str, steps: int | None, **look: Any) -> Media:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"volery.{format}")
            self.run(steps, out=file, **look)
            return Media(file.read_bytes(), format)

    def _steps(self, steps: int | None) -> int:
        return self._core.steps_left() if steps is None else whole("steps", steps)

    def _repr_png_(self) -> bytes:
        return self.picture().data
