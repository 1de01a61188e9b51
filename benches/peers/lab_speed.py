"""Time Vicsek's model beside pyvicsek, and the nearest neighbours beside kiddo.

Run it with a Python that has the packages in requirements.txt.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from race import CARGO, VOLERY, race

NEAREST = 7
SPEED = 0.1
DENSITY = 4


def uniform(agents: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Return positions that fill a cube at one to a unit of volume."""
    return random.uniform(0, agents ** (1 / 3), (agents, 3))


def clumped(agents: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Return positions in thirty flattened clumps of very unequal density, and strays."""
    side = 10 * agents ** (1 / 3)
    centers = random.uniform(0, side, (30, 3))
    spreads = side / 30 * 0.02 ** random.uniform(size=(30, 1)) * [1, 0.3, 1]
    clump = random.integers(30, size=agents)
    positions = random.normal(centers[clump], spreads[clump])
    positions[::1000] = random.uniform(-side, 2 * side, positions[::1000].shape)
    return positions


def volery(folder: Path, scene: str, steps: str) -> list[str]:
    """Write a scene, and return the command that times it."""
    file = folder / "scene.toml"
    file.write_text(scene)
    return [*VOLERY, "run", str(file), "--steps", steps, "--threads", "1", "--json"]


def race_vicsek(folder: Path, agents: int, steps: str, rounds: int) -> None:
    """Print the rates in a wrapped square, from disorder."""
    side = (agents / DENSITY) ** 0.5
    keys = f"model = 'vicsek', count = {agents}, noise_kind = 'vectorial', noise = 0.5"
    scene = f"world.size = [{side}, {side}]\ngroups.all = {{ {keys} }}"
    systems = {
        "Volery": volery(folder, scene, steps),
        "pyvicsek 0.3.0": [
            sys.executable,
            "particles.py",
            str(agents),
            f"{side}",
            steps,
        ],
    }
    race(f"{agents:,} particles at density {DENSITY}, {steps} steps", systems, rounds)


def race_nearest(folder: Path, agents: int, steps: str, rounds: int) -> None:
    """Print the rates in open 3D space, from each kind of start."""
    random = np.random.default_rng(1)
    start = folder / "start.csv"
    keys = f"model = 'vicsek', nearest = {NEAREST}, speed = {SPEED}, noise = 0"
    space = "world = { size = [100, 100, 100], edges = 'open' }"
    scene = f"{space}\ngroups.all = {{ {keys}, agents = 'start.csv' }}"
    peer = [*CARGO, "kiddo/Cargo.toml", str(start), f"{NEAREST}", f"{SPEED}", steps]
    for place in (uniform, clumped):
        rows = np.hstack([place(agents, random), random.normal(size=(agents, 3))])
        np.savetxt(start, rows, "%.6f", ",", header="x,y,z,vx,vy,vz", comments="")
        systems = {"Volery": volery(folder, scene, steps), "kiddo 6.4.0": peer}
        title = f"\n{agents:,} {place.__name__}, {NEAREST} nearest, {steps} steps"
        race(title, systems, rounds)


def main() -> None:
    """Print each system's best rate."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    options = parser.parse_args()
    if min(options.agents, options.steps, options.rounds) <= 0:
        parser.error("every number must be above 0")
    with tempfile.TemporaryDirectory() as folder:
        for each in (race_vicsek, race_nearest):
            each(Path(folder), options.agents, str(options.steps), options.rounds)


if __name__ == "__main__":
    main()
