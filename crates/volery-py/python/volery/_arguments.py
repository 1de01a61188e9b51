"""From what callers pass to what the native module takes."""

import json
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError, SceneError

Floats: TypeAlias = NDArray[np.float64]
FileName: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]

LARGEST = 1e12
_MOST_THREADS = 1024


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**63) -> int:
    """Return an integer that is within its bounds."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if least <= number <= most:
        return number
    bound = f"at least {least}" if number < least else f"at most {most}"
    raise InputError(f"{name} must be {bound}, not {number}", name)


def positive(name: str, value: float | None, most: float = LARGEST) -> float | None:
    """Return a number above 0 that the engine can hold, or None."""
    if value is None or 1 / LARGEST <= value <= most:
        return value
    message = f"{name} must be from {1 / LARGEST:g} to {most:g}, not {value}"
    raise InputError(message, name)


def thread_count(threads: int | None) -> int:
    """Return the size of a pool, with 0 for one thread a core."""
    return 0 if threads is None else whole("threads", threads, 1, _MOST_THREADS)


def listed(names: Names) -> list[str]:
    """Return one name, or several, as a list."""
    return [names] if isinstance(names, str) else list(names)


def floats(name: str, values: ArrayLike) -> Floats:
    """Return any array of real numbers as float64, without a copy if it is that."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its dtype is {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        message = f"{name} must be an array of real numbers: {error}"
        raise InputError(message, name) from None


def vectors(
    name: str, values: ArrayLike, widths: Sequence[int], count: int | None = None
) -> Floats:
    """Return contiguous rows. A single vector is one row, or else all `count`."""
    array = floats(name, values)
    shape = array.shape
    if shape == (0,):
        array = array.reshape(0, widths[0])
    elif array.ndim == 1:
        array = np.broadcast_to(array, (1 if count is None else count, len(array)))
    fits = array.ndim == 2 and array.shape[1] in widths and count in (None, len(array))
    if not fits:
        rows = "agents" if count is None else count
        wanted = " or ".join(f"({rows}, {width})" for width in widths)
        raise InputError(f"{name} must have the shape {wanted}, not {shape}", name)
    return np.require(array, requirements=("C", "A"))


def periods(period: ArrayLike | None, dimensions: Sequence[int]) -> list[float]:
    """Return the length after which each axis repeats, or nothing."""
    if period is None:
        return []
    [lengths] = vectors("period", period, dimensions, 1)
    for length in lengths[lengths != 0]:
        positive("period", length)
    return list(lengths)


def to_json(table: Mapping[str, Any]) -> str:
    """Return nested parameters as JSON."""
    return json.dumps(_plain(table, ""))


def _plain(value: Any, path: str) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise SceneError(f"{path}: must be a finite number, not {value}", path)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "wkt"):  # a Shapely polygon
        return value.wkt
    if isinstance(value, Mapping):
        prefix = path + "." if path else ""
        return {str(key): _plain(item, f"{prefix}{key}") for key, item in value.items()}
    if isinstance(value, Iterable):
        return [_plain(item, path) for item in value]
    kind = type(value).__name__
    raise TypeError(f"{path} takes numbers, text, lists or dicts, not {kind}")
