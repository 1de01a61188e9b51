"""Run each model for a million steps. Fail if a number is not finite, an agent escapes, or memory grows."""

import argparse
import csv
import math
import sys
import tempfile
from pathlib import Path

from usage import run

HUNTED = """
flee = { from = "hawks" }
[groups.hawks]
count = 2
chase = { target = "all" }
[[obstacles]]
shape = "polygon"
points = [[100, 100], [300, 120], [180, 160], [150, 300]]
"""
DOOR = """
area = [[0, 0], [3, 10]]
source = { rate = 1 }
exits = [[[9, 0], [10, 10]]]
[[obstacles]]
shape = "box"
center = [6, 4]
size = [0.2, 8]
"""

# The world's size and edges, and the keys of a group of fifty.
SCENES: dict[str, tuple[list[float], str, str]] = {
    "boids": ([600, 400], "wrap", HUNTED),
    "boids in 3D": ([400, 300, 300], "steer", "nearest = 7\nwander = {}"),
    "swarm": (
        [20, 20, 20],
        "open",
        'model = "swarm"\n[groups.cube]\nmodel = "predator"\nhunts = "all"\ncount = 1',
    ),
    "vicsek": ([5, 5], "wrap", 'model = "vicsek"'),
    "couzin": ([40, 40, 40], "bounce", 'model = "couzin"'),
    "spin": ([4, 4, 4], "wrap", 'model = "spin"'),
    "walkers in a ring": (
        [12, 4],
        "wrap",
        'model = "walker"\ndirection = [1, 0]\nspeed_spread = 0.4',
    ),
    "walkers from a source": (
        [10, 10],
        "bounce",
        'model = "walker"\nradius = 0.2' + DOOR,
    ),
}


def fault(table: Path, size: list[float]) -> str | None:
    """The first row that is not finite or not in the world."""
    with table.open() as file:
        for row in csv.DictReader(file):
            is_finite = all(
                math.isfinite(float(row[key])) for key in row if key != "group"
            )
            if not is_finite or not all(
                0 <= float(row[axis]) <= end
                for axis, end in zip("xyz", size, strict=False)
            ):
                return str(row)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", type=Path, default=Path("target/release/volery"))
    parser.add_argument("--steps", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scene, table = Path(folder, "scene.toml"), Path(folder, "run.csv")
        for name, (size, edges, keys) in SCENES.items():
            world = (
                f'[world]\nsize = {size}\norigin = {[0] * len(size)}\nedges = "{edges}"'
            )
            scene.write_text(f"{world}\n[groups.all]\ncount = 50\n{keys}")
            short, long = (
                run(
                    options.volery,
                    scene,
                    f"--steps={steps}",
                    f"--every={steps // 500}",
                    "-o",
                    table,
                )
                for steps in (options.steps // 100, options.steps)
            )
            agents = long.summary["agents"]
            print(
                f"{name}: {agents} agents, {short.megabytes:.1f} and then {long.megabytes:.1f} MB"
            )
            if row := fault(table, size):
                sys.exit(f"an agent is lost: {row}")
            if (
                long.summary["steps"] < options.steps
                or long.megabytes > short.megabytes + 1
            ):
                sys.exit("the long run has ended early, or its memory has grown")


if __name__ == "__main__":
    main()
