"""Time the Python package against the command line, and print a Markdown table.

Run it with a Python that has the package installed.
"""

import argparse
import json
import subprocess
import time
import timeit
from collections.abc import Callable

import volery


def settings(agents: int) -> dict[str, object]:
    """Return what gives the scene `standard` so many boids, each with 20 in sight."""
    side = round((agents * 3.1416 * 50**2 / 20) ** 0.5)
    return {"groups.birds.count": agents, "world.size": [side, side]}


def seconds(work: Callable[[], object]) -> float:
    """Return how long one call takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def hundred_steps(program: str, agents: int) -> tuple[float, float]:
    """Return the seconds of the same 100 steps from Python and on the command line."""
    line = [program, "run", "standard", "--steps", "100", "--json"]
    line += [f"--set={path}={value}" for path, value in settings(agents).items()]
    summary = json.loads(subprocess.check_output(line))
    world = volery.World("standard", settings(agents))
    ours = seconds(lambda: world.step(100))
    if world.hash != summary["hash"]:
        raise SystemExit("the two runs differ")
    return ours, summary["stepping_seconds"]


def call(statement: str, agents: int) -> float:
    """Return the microseconds of a statement about a `world`."""
    names = {"world": volery.World("standard", count=agents)}
    return min(timeit.repeat(statement, number=20_000, globals=names)) / 20_000 * 1e6


def main() -> None:
    """Print each figure beside what it is compared with."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="volery", help="the command to compare")
    parser.add_argument("--largest", type=int, default=1_000_000, help="agents")
    parser.add_argument("--rounds", type=int, default=5, help="the best one counts")
    options = parser.parse_args()
    rounds, largest = range(options.rounds), options.largest
    if not rounds or largest < 1000:
        parser.error("it needs a round, and 1000 agents")

    print(f"Best of {len(rounds)}:\n")
    print("| what | Python | beside | ratio |\n| --- | ---: | --- | ---: |")

    def row(what: str, ours: float, other: str, theirs: float) -> None:
        times = f"{ours * 1e3:.2f} ms | {other}, {theirs * 1e3:.2f} ms"
        print(f"| {what} | {times} | {ours / theirs:.3f} |", flush=True)

    for agents in (largest // 1000, largest // 100, largest // 10, largest):
        pairs = [hundred_steps(options.program, agents) for _ in rounds]
        ours, theirs = map(min, zip(*pairs, strict=True))
        row(f"`step(100)`, {agents:,} agents", ours, "the command line", theirs)

    world = volery.World("standard", settings(largest))
    world.step(20)
    for case in ("", ", after a removal"):
        pairs = [
            (seconds(world.step), seconds(lambda: world.positions)) for _ in rounds
        ]
        step, read = map(min, zip(*pairs, strict=True))
        row(f"`positions`, {largest:,} agents{case}", read, "a step", step)
        world.remove([0])

    for statement, agents in (
        ("world.step(0)", 1),
        ("world.step()", 0),
        ("world.positions", 1),
    ):
        print(
            f"| `{statement}`, {agents} agents | {call(statement, agents):.2f} µs | | |"
        )


if __name__ == "__main__":
    main()
