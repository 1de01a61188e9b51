"""Time Volery through each of its interfaces, on one thread, and print Markdown tables.

The first table steps the same scene files everywhere, and fails unless all end with the
same hash. The second times whole commands. Run it with a Python that has the package.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import volery
from commands import output, print_row, print_table, time_commands

ROOT = Path(__file__).resolve().parents[1]
DRIVERS = ROOT / "benches/drivers"

# The options of `volery bench` that make each flock.
FLOCKS = {
    "boids, 2D": "",
    "swarm, 3D": "--model swarm --dimensions 3",
    "vicsek": "--model vicsek",
    "boids, 7 nearest": "--nearest 7",
}
# Half of a crowd in counterflow. That of `volery bench` has a row for each walker, which
# would take longer to read than to step.
STREAM = """
[groups.{name}]
model = "walker"
count = {count}
area = [[0, 0], [{side}, {side}]]
exits = [[[{exit}, 0], [{beyond}, {side}]]]
"""


@dataclass
class Timing:
    """What one run through one interface came to."""

    stepping_seconds: float
    hash: str
    # How long a program takes to fetch all agents, where that is timed.
    reading_seconds: float | None = None


# None stands for a scene that is past its limits.
Interface = Callable[[Path, int], Timing | None]


def timing(*command: object) -> Timing:
    """Run a driver, and read what it prints."""
    said = json.loads(output(*command))
    return Timing(said["stepping_seconds"], said["hash"], said.get("reading_seconds"))


def through_python(scene: Path, steps: int) -> Timing:
    world = volery.World(scene, threads=1)
    stepping = timeit.timeit(lambda: world.step(steps), number=1)
    reading = min(timeit.repeat(lambda: world.positions, number=1, repeat=3))
    return Timing(stepping, world.hash, reading)


def through_studio(program: Path, scene: Path, steps: int) -> Timing | None:
    with subprocess.Popen(
        [str(program), "studio", str(scene), "--port", "0", "--no-open"],
        env={**os.environ, "RAYON_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as studio:
        try:
            address = studio.stdout.readline().strip() if studio.stdout else ""
            if not address:
                return None
            driver = DRIVERS / "studio.js"
            return timing("node", "--experimental-websocket", driver, address, steps)
        finally:
            studio.kill()


def interfaces(options: argparse.Namespace, folder: Path) -> dict[str, Interface]:
    """Return each way to step a scene, by its name."""
    program, library = options.volery, folder / "library"
    source = [DRIVERS / "library.c", "-I", ROOT / "crates/volery-c/include"]
    output("cc", "-O2", *source, options.c_library, "-lm", "-o", library)
    return {
        "command line": lambda scene, steps: timing(
            program, "run", scene, f"--steps={steps}", "--threads=1", "--json"
        ),
        "Python": through_python,
        "C": lambda scene, steps: timing(library, scene, steps),
        "WebAssembly": lambda scene, steps: timing(
            "node", DRIVERS / "npm.js", options.npm, scene, steps
        ),
        "studio, seeking": lambda scene, steps: through_studio(program, scene, steps),
    }


def time_steps(
    options: argparse.Namespace, scenes: dict[tuple[str, int], Path], folder: Path
) -> None:
    """Print the rate of stepping each scene each way, and the cost of reading a flock."""
    ways = interfaces(options, folder)
    readings: dict[str, list[str]] = {}
    print_table("Million agent-steps a second", ["scene", "agents", "steps", *ways])
    for (name, agents), scene in scenes.items():
        # Walkers would soon begin to leave.
        steps = min(max(2_000_000 // agents, 5), 100 if name == "walkers" else 1000)
        rounds = range(options.rounds if agents < 100_000 else 1)
        runs = {
            way: [run for _ in rounds if (run := step(scene, steps))]
            for way, step in ways.items()
        }
        hashes = {way: {run.hash for run in each} for way, each in runs.items()}
        if len(set().union(*hashes.values())) > 1:
            sys.exit(f"the hashes of {name} differ at {agents} agents: {hashes}")
        rates = [
            f"{agents * steps / min(run.stepping_seconds for run in each) / 1e6:.1f}"
            if each
            else "refused"
            for each in runs.values()
        ]
        print_row([name, f"{agents:,}", f"{steps:,}", *rates])
        for way, each in runs.items():
            taken = [run.reading_seconds for run in each if run.reading_seconds]
            if taken and name == "boids, 2D":
                readings.setdefault(way, []).append(f"{min(taken) * 1e3:.3f}")

    sizes = [f"{agents:,} boids" for agents in options.agents]
    print_table("Milliseconds to read a flock", ["call", *sizes])
    print_row(["Python's `positions`", *readings["Python"]])
    print_row(["JavaScript's `readMatrices`", *readings["WebAssembly"]])


def scene_text(program: Path, name: str, agents: int) -> str:
    """Return a flock with 20 neighbours each, or a crowd at one a square metre."""
    if name in FLOCKS:
        return output(
            program,
            "bench",
            "--print-scene",
            f"--agents={agents}",
            *FLOCKS[name].split(),
        )
    side, half = agents**0.5, agents // 2
    streams = [("east", agents - half, side + 20), ("west", half, -22)]
    return "".join(
        STREAM.format(name=way, count=count, side=side, exit=x, beyond=x + 2)
        for way, count, x in streams
    )


def built(path: str) -> Path:
    return Path(path).resolve(strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", type=built, default="target/release/volery")
    parser.add_argument(
        "--c-library", type=built, default="target/release/libvolery_c.a"
    )
    parser.add_argument("--npm", type=built, default="target/npm", help="its folder")
    parser.add_argument(
        "--agents", type=int, nargs="+", default=[100, 10_000, 1_000_000]
    )
    parser.add_argument(
        "--rounds", type=int, default=3, help="the best counts; large runs get one"
    )
    parser.add_argument("--only", choices=["steps", "commands"])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder, scenes = Path(scratch), {}
        for place, name in enumerate([*FLOCKS, "walkers"]):
            for agents in options.agents:
                scenes[name, agents] = folder / f"{place}-{agents}.toml"
                scenes[name, agents].write_text(
                    scene_text(options.volery, name, agents)
                )
        if options.only != "commands":
            time_steps(options, scenes, folder)
        if options.only != "steps":
            time_commands(options, scenes, folder)


if __name__ == "__main__":
    main()
