"""The search for the parameters that do best."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsFloat, TypeAlias

from . import _native
from ._arguments import FileName, Names, listed, to_json, whole
from ._scene import Scene
from ._sweep import Progress, job
from ._world import World

Scenes: TypeAlias = Scene | FileName | Iterable[Scene | FileName]


class Tuning:
    """The result of `tune`. Lower scores are better."""

    parameters: dict[str, float]
    """The values that were found, ready for ``World(scene, parameters)``."""
    score: float
    """Their score on the scenes held out, or else on starts that the search never saw."""
    report: dict[str, Any]
    """Every score and measure before and after, as ``volery tune --json`` has them."""

    def __init__(self, report: dict[str, Any], text: str) -> None:
        found = {it["name"]: it["after"] for it in report["parameters"]}
        self.parameters = {
            name: int(value) if value.is_integer() else value
            for name, value in found.items()
        }
        scores = (report["held_out"] or report["training"])["score"]
        score = scores["after" if found else "before"]
        self.score = float("nan") if score is None else score
        self.report, self._text = report, text

    def __repr__(self) -> str:
        return self._text.rstrip()


def tune(
    scenes: Scenes,
    vary: Mapping[str, Iterable[float] | Mapping[str, float]],
    objective: Callable[[World], float] | None = None,
    *,
    target: Mapping[str, float] | None = None,
    minimize: Names = (),
    maximize: Names = (),
    terms: Iterable[Mapping[str, Any]] = (),
    burn_in: int | None = None,
    every: int | None = None,
    held_out: Scenes = (),
    generations: int | None = None,
    population: int | None = None,
    starts: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    journal: FileName | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Tuning:
    """Search with CMA-ES for the parameters with the lowest score, on all cores.

    The score is the sum of the objective and all terms. For a crowd that has neither,
    it is the ``time_ratio``.

    Parameters
    ----------
    scenes, held_out, **keywords
        The scenes to tune on, those only to report on, and changes to all of them.
    vary
        The (min, max) of each parameter, or a dict of ``min``, ``max`` and ``start``.
    objective
        The cost of one run. It gets the world after the scene's ``steps``, and may
        step it further. Several threads call it. NaN ranks a candidate last, and an
        exception ends the search.
    target, minimize, maximize
        Measures to bring near a value, down or up.
    terms
        More terms as a study file has them, with limits and weights:
        ``{"measure": "acceleration", "at_most": 0.8, "weight": 5}``.
    burn_in, every
        Average the measures from this step on, `every` (20) steps apart. By default
        they are read at the end.
    generations, population, starts, seed
        How long to search (30), how many candidates a generation has, from how many
        starts each is run (4), and what picks them (1).
    threads, journal, progress
        As for `sweep`; progress counts generations.

    Examples
    --------
    >>> found = tune("vicsek", {"speed": (0.01, 1)}, target={"mean_speed": 0.2}, steps=1)
    >>> round(found.parameters["speed"], 2)
    0.2
    """
    wishes: list[Mapping[str, Any]] = [
        *({"measure": name, "target": value} for name, value in (target or {}).items()),
        *({"minimize": name} for name in listed(minimize)),
        *({"maximize": name} for name in listed(maximize)),
        *terms,
    ]
    counts = {
        "every": every,
        "generations": generations,
        "population": population,
        "starts": starts,
        "seed": seed,
    }
    study = {
        "vary": vary,
        "terms": [{"burn_in": burn_in, **term} for term in wishes],
        **{name: whole(name, it) for name, it in counts.items() if it is not None},
    }
    entries = [
        (Scene(scene, **keywords)._core, is_held_out)
        for given, is_held_out in ((scenes, False), (held_out, True))
        for scene in (
            [given] if isinstance(given, Scene | str | os.PathLike) else given
        )
    ]
    cost = None if objective is None else _cost(objective)
    how = job(threads, journal, progress)
    report, text = _native.tune(to_json(study), entries, cost, how)
    return Tuning(json.loads(report), text)


def _cost(objective: Callable[[World], object]) -> Callable[[_native.World], float]:
    def cost(core: _native.World) -> float:
        value = objective(World._wrap(core))
        if not isinstance(value, SupportsFloat):
            raise TypeError(f"the objective must return a number, not {value!r}")
        return float(value)

    return cost
