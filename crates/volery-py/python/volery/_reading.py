"""Arrays that were read from a world, and refuse a change that would never reach it."""

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

_Item = TypeVar("_Item", bound=np.generic)


def _in_place(name: str) -> Callable[["Reading", Any], Any]:
    """Return the operator for which `a += b` is `a = a + b`, if `a` is a whole reading."""
    in_place, anew = (getattr(np.ndarray, f"__{how}{name}__") for how in ("i", ""))

    def operator(self: "Reading", other: Any) -> Any:
        if self.is_whole and not self.flags.writeable:
            return anew(self, other)
        self.require_writable()
        return in_place(self, other)

    return operator


class Reading(np.ndarray[Any, np.dtype[Any]]):
    """A read-only array with which ``world.positions += x`` still works.

    Python assigns the result of that back to the world. It assigns nothing back after
    ``world.positions[0] = x``, so that raises an error. A copy is writable as usual.
    """

    is_whole = False
    """Whether it is what the world gave, and no slice or other view of that."""

    def require_writable(self) -> None:
        """Say how to change a world, where NumPy would only say "read-only"."""
        if not self.flags.writeable:
            raise InputError(
                "this array was read from a world, and changing a part of it would not "
                "change the world. Change a copy and assign that: "
                "`p = world.positions.copy(); p[0] = ...; world.positions = p`",
                "array",
            )

    def __setitem__(self, key: Any, value: Any) -> None:
        self.require_writable()
        super().__setitem__(key, value)

    __iadd__ = _in_place("add")
    __isub__ = _in_place("sub")
    __imul__ = _in_place("mul")
    __imatmul__ = _in_place("matmul")
    __itruediv__ = _in_place("truediv")
    __ifloordiv__ = _in_place("floordiv")
    __imod__ = _in_place("mod")
    __ipow__ = _in_place("pow")

    def __array_wrap__(
        self, array: NDArray[Any], context: Any = None, return_scalar: bool = False
    ) -> Any:
        # What is computed from it is a plain array or number.
        return array if array.ndim else array[()]

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return np.array(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def reading(array: NDArray[_Item]) -> NDArray[_Item]:
    """Return a new array of a world's as a `Reading`."""
    array.setflags(write=False)
    whole = array.view(Reading)
    whole.is_whole = True
    return whole
