"""Compare travel times on Volery and RVO2, on generated crowds without walls.

RVO2 gets the one setting that does best on these very crowds. Both get the same
starts, moved by up to 1 cm, and both are scored from positions alone.
"""

import argparse
import itertools
import json
import math
import random
import sys
import tempfile
import tomllib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import rvo
from race import VOLERY, output
from rvo import DT, Setting, Walker

KINDS = ["counterflow", "crammed", "crossing", "circle", "scattered", "mixed"]
HORIZONS = [0.1, 0.25, 0.5, 1, 2, 4, 8]
# The more neighbours, the further it must look to find them.
NEIGHBORHOODS = [(4, 2.0), (6, 3.0), (10, 5.0), (20, 10.0)]
JITTER = 0.01

Arrivals = list[int | None]


class Crowd(NamedTuple):
    """A generated crowd, and its time limit in steps."""

    kind: str
    walkers: list[Walker]
    steps: int


class Score(NamedTuple):
    """Means over walkers. One that never arrives counts with the time limit."""

    seconds: float
    ratio: float
    arrived: float


def generate(volery: list[str], kind: str, seed: int, most: int) -> Crowd:
    """Return a crowd of `volery generate`, with its starts moved."""
    size = ["--seed", str(seed), "--max-walkers", str(most)]
    scene = tomllib.loads(output([*volery, "generate", kind, *size]))
    dice = random.Random(seed)
    walkers = [
        Walker._make(
            [c + dice.uniform(-JITTER, JITTER) for c in row[:2]]
            + [*row[2:], group["goal_radius"]]
        )
        for group in scene["groups"].values()
        for row in group["agents"]
    ]
    return Crowd(kind, walkers, scene["steps"])


def volery_arrivals(volery: list[str], crowd: Crowd, settings: list[str]) -> Arrivals:
    """Return the step at which each walker's trajectory first reaches its goal."""
    rows = json.dumps([walker[:6] for walker in crowd.walkers])
    goal_radius = crowd.walkers[0].goal_radius
    with tempfile.TemporaryDirectory() as folder:
        scene, track = Path(folder, "scene.toml"), Path(folder, "track.txt")
        scene.write_text(
            f'steps = {crowd.steps}\n[groups.walkers]\nmodel = "walker"\n'
            f"goal_radius = {goal_radius}\nagents = {rows}\n"
        )
        output([*volery, "run", str(scene), "--out", str(track), *settings])
        ids, steps, x, y = np.loadtxt(track, unpack=True)
    goals = np.array([walker[2:4] for walker in crowd.walkers])[ids.astype(int)]
    # The engine's positions are 32-bit.
    inside = np.hypot(x - goals[:, 0], y - goals[:, 1]) <= goal_radius + 1e-4
    first = dict(zip(ids[inside][::-1], steps[inside][::-1], strict=True))
    return [int(first[n]) if n in first else None for n in range(len(crowd.walkers))]


def score(crowd: Crowd, arrivals: Arrivals) -> Score:
    """Score one crowd."""
    seconds = [DT * (crowd.steps if step is None else step) for step in arrivals]
    free = [(math.dist(w[:2], w[2:4]) - w.goal_radius) / w.speed for w in crowd.walkers]
    ratio = fmean(taken / least for taken, least in zip(seconds, free, strict=True))
    return Score(fmean(seconds), ratio, fmean(step is not None for step in arrivals))


def rvo_score(crowd: Crowd, setting: Setting) -> Score:
    """Run one crowd on RVO2."""
    return score(crowd, rvo.arrivals(crowd.walkers, crowd.steps, setting))


def best_rvo(crowds: list[Crowd]) -> tuple[Setting, list[Score]]:
    """Return the setting with the lowest mean time ratio, and its scores."""
    results = {}
    with ProcessPoolExecutor() as pool:
        for horizon, (neighbors, reach) in itertools.product(HORIZONS, NEIGHBORHOODS):
            setting = Setting(horizon, neighbors, reach)
            results[setting] = list(
                pool.map(rvo_score, crowds, [setting] * len(crowds))
            )
            ratio = fmean(score.ratio for score in results[setting])
            print(f"{setting}: {ratio:.3f}", file=sys.stderr)
    return min(results.items(), key=lambda item: fmean(s.ratio for s in item[1]))


def cells(scores: list[Score]) -> str:
    """Return the means over crowds as cells of a table."""
    seconds, ratio, arrived = (fmean(column) for column in zip(*scores, strict=True))
    return f"{seconds:.2f} | {ratio:.3f} | {arrived:.1%}"


def main() -> None:
    """Print a Markdown table with a row for each kind of crowd."""
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["crammed", "mixed", "scattered"]
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=usual)
    parser.add_argument("--crowds", type=int, default=8, help="of each kind")
    parser.add_argument("--max-walkers", type=int, default=600)
    # `volery tune` draws only seeds below this one.
    parser.add_argument("--seed", type=int, default=2**32, help="of the first crowd")
    parser.add_argument(
        "--rvo",
        nargs=3,
        type=float,
        metavar=Setting._fields,
        help="in place of the search",
    )
    parser.add_argument("--parameters", type=Path, help="a parameter file for Volery")
    parser.add_argument("--volery", type=Path, help="a program in place of a new build")
    options = parser.parse_args()
    if options.crowds <= 0 or min(options.rvo or [1]) <= 0:
        parser.error("every number must be above 0")

    volery = [str(options.volery.resolve())] if options.volery else VOLERY
    settings = []
    if options.parameters:
        settings = [
            "--set",
            f"groups.walkers.parameters={options.parameters.resolve()}",
        ]
    seeds = range(options.seed, options.seed + options.crowds)
    draws = itertools.product(options.kinds, seeds)
    crowds = [generate(volery, kind, seed, options.max_walkers) for kind, seed in draws]
    ours = [score(crowd, volery_arrivals(volery, crowd, settings)) for crowd in crowds]
    if options.rvo:
        setting = Setting(options.rvo[0], int(options.rvo[1]), options.rvo[2])
        theirs = [rvo_score(crowd, setting) for crowd in crowds]
    else:
        setting, theirs = best_rvo(crowds)

    print(
        f"{options.crowds} crowds of each kind from seed {options.seed}. RVO2 looks "
        f"{setting.time_horizon:g} s ahead at {setting.neighbors} neighbours "
        f"within {setting.reach:g} m.\n"
    )
    columns = "seconds | time ratio | arrived"
    print(f"| crowds | walkers | Volery: {columns} | RVO2: {columns} |")
    print("| --- |" + " ---: |" * 7)
    for kind in [*options.kinds, "all"]:
        picked = [n for n, crowd in enumerate(crowds) if kind in (crowd.kind, "all")]
        sizes = [len(crowds[n].walkers) for n in picked]
        both = " | ".join(cells([side[n] for n in picked]) for side in (ours, theirs))
        print(f"| {kind} | {min(sizes)} to {max(sizes)} | {both} |")


if __name__ == "__main__":
    main()
