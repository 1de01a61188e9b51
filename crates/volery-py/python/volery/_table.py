"""Tables that need no library but NumPy, and suit pandas and polars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas
    import polars

_SHOWN = 12


class Table(dict[str, NDArray[Any]]):
    """A dict of columns that are equally long, each a NumPy array."""

    def to_pandas(self) -> pandas.DataFrame:
        """Return it as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self)

    def to_polars(self) -> polars.DataFrame:
        """Return it as a polars data frame."""
        import polars

        # Polars looks inside lists, but not inside arrays of objects.
        columns = {
            name: column.tolist() if column.dtype == object else column
            for name, column in self.items()
        }
        return polars.DataFrame(columns, strict=False)

    def __repr__(self) -> str:
        count = len(next(iter(self.values()), ()))
        columns = []
        for name, column in self.items():
            cells = [name, *map(_shown, column[:_SHOWN])]
            width = max(map(len, cells))
            columns.append([cell.rjust(width) for cell in cells])
        lines = ["  ".join(row) for row in zip(*columns, strict=True)]
        return "\n".join(lines + [f"... of {count:,} rows"] * (count > _SHOWN))


def column_of(cells: Sequence[Any]) -> NDArray[Any]:
    """Return the cells of JSON as an array, in which a missing number is NaN."""
    kinds = set(map(type, cells))
    if kinds <= {int} or kinds == {bool} or kinds == {str}:
        is_large = kinds == {int} and max(cells) >= 2**63
        return np.array(cells, np.uint64 if is_large else None)
    if kinds <= {int, float, type(None)}:
        return np.array(cells, np.float64)
    return np.fromiter(cells, object, len(cells))


def _shown(cell: Any) -> str:
    return f"{cell:.5g}" if isinstance(cell, float) else str(cell)
