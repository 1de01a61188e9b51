"""Compare travel times on Volery and RVO2, on generated crowds without walls.

RVO2 gets the one setting that does best on these very crowds. Both get the same
starts, moved by up to 1 cm, and both are scored from positions alone.
"""

import argparse
import itertools
import json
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
from rvo import DT, Setting, Track, Walker

KINDS = ["counterflow", "crammed", "crossing", "circle", "scattered", "mixed"]
KINDS += ["junction", "throng"]
HORIZONS = [0.5, 1, 2, 4, 8, 16]
# How many neighbours, within how many metres.
NEIGHBORHOODS = [(4, 2.0), (6, 3.0), (10, 1.5), (10, 2.5), (10, 5.0), (20, 10.0)]
JITTER = 0.01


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


def volery_walk(volery: list[str], crowd: Crowd, settings: list[str]) -> Track:
    """Return the track of a crowd on Volery."""
    rows = json.dumps([walker[:6] for walker in crowd.walkers])
    goal_radius = crowd.walkers[0].goal_radius
    with tempfile.TemporaryDirectory() as folder:
        scene, out = Path(folder, "scene.toml"), Path(folder, "track.txt")
        scene.write_text(
            f'steps = {crowd.steps}\n[groups.walkers]\nmodel = "walker"\n'
            f"goal_radius = {goal_radius}\nagents = {rows}\n"
        )
        output([*volery, "run", str(scene), "--out", str(out), *settings])
        ids, steps, x, y = np.loadtxt(out, unpack=True)
    track = np.full((crowd.steps + 1, len(crowd.walkers)), np.nan, complex)
    track[steps.astype(int), ids.astype(int)] = x + 1j * y
    return track


def score(crowd: Crowd, track: Track) -> Score:
    """Score one crowd."""
    _, _, goal_x, goal_y, _, speed, goal_radius = np.array(crowd.walkers).T
    way = abs(track - (goal_x + 1j * goal_y)) - goal_radius
    # Both systems' positions are 32-bit.
    inside = way <= 1e-4
    arrived = inside.any(axis=0)
    seconds = DT * np.where(arrived, inside.argmax(axis=0), crowd.steps)
    return Score(seconds.mean(), (seconds * speed / way[0]).mean(), arrived.mean())


def overlap(crowd: Crowd, track: Track) -> float:
    """Return how deep any two bodies were ever in each other, in metres."""
    order = np.argsort(track.real, axis=1)
    at = np.take_along_axis(track, order, axis=1)
    radii = np.array([walker.radius for walker in crowd.walkers])[order]
    deepest = 0.0
    for shift in range(1, len(crowd.walkers)):
        offsets = at[:, shift:] - at[:, :-shift]
        if not (offsets.real < 2 * radii.max()).any():
            break
        depths = radii[:, shift:] + radii[:, :-shift] - abs(offsets)
        deepest = float(np.nanmax(depths, initial=deepest))
    return deepest


def rvo_score(crowd: Crowd, setting: Setting) -> Score:
    """Run one crowd on RVO2."""
    return score(crowd, rvo.walk(crowd.walkers, crowd.steps, setting))


def best_setting(crowds: list[Crowd]) -> Setting:
    """Return the setting with the lowest mean time ratio."""
    ratios = {}
    with ProcessPoolExecutor() as pool:
        for horizon, (neighbors, reach) in itertools.product(HORIZONS, NEIGHBORHOODS):
            setting = Setting(horizon, neighbors, reach)
            scores = pool.map(rvo_score, crowds, itertools.repeat(setting))
            ratios[setting] = fmean(score.ratio for score in scores)
            print(f"{setting}: {ratios[setting]:.3f}", file=sys.stderr)
    return min(ratios, key=lambda setting: ratios[setting])


def judge(crowd: Crowd, track: Track) -> tuple[Score, float]:
    """Return a track's score and its deepest overlap."""
    return score(crowd, track), overlap(crowd, track)


def cells(results: list[tuple[Score, float]]) -> str:
    """Return the mean scores of crowds and their deepest overlap, as cells."""
    scores, overlaps = zip(*results, strict=True)
    seconds, ratio, arrived = np.mean(scores, axis=0)
    return f"{seconds:.2f} | {ratio:.3f} | {arrived:.1%} | {max(overlaps) * 1000:.0f}"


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
    ours = [judge(crowd, volery_walk(volery, crowd, settings)) for crowd in crowds]
    if options.rvo:
        setting = Setting(options.rvo[0], int(options.rvo[1]), options.rvo[2])
    else:
        setting = best_setting(crowds)
    theirs = [judge(c, rvo.walk(c.walkers, c.steps, setting)) for c in crowds]

    print(
        f"{options.crowds} crowds of each kind from seed {options.seed}. RVO2 looks "
        f"{setting.time_horizon:g} s ahead at {setting.neighbors} neighbours "
        f"within {setting.reach:g} m.\n"
    )
    columns = "seconds | time ratio | arrived | overlap, mm"
    print(f"| crowds | walkers | Volery: {columns} | RVO2: {columns} |")
    print("| --- |" + " ---: |" * 9)
    for kind in [*options.kinds, "all"]:
        picked = [n for n, crowd in enumerate(crowds) if kind in (crowd.kind, "all")]
        sizes = [len(crowds[n].walkers) for n in picked]
        both = " | ".join(cells([side[n] for n in picked]) for side in (ours, theirs))
        print(f"| {kind} | {min(sizes)} to {max(sizes)} | {both} |")


if __name__ == "__main__":
    main()
