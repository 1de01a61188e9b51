"""Time Mesa's own boids example beside Volery's Python package, and print a table.

Run it with a Python that has Volery and the packages in requirements.txt.
"""

import argparse
import math
import time
from collections.abc import Callable

import numpy as np
import volery
from mesa.examples import BoidFlockers  # type: ignore[import-untyped]

# The example's defaults: 100 boids in a square of side 100.
AREA_EACH = 100
VISION = 10
SEPARATION = 2


def seconds_a_step(step: Callable[[], None], steps: int) -> float:
    """Time steps that are taken with one call each."""
    start = time.perf_counter()
    for _ in range(steps):
        step()
    return (time.perf_counter() - start) / steps


def race(agents: int, steps: int) -> tuple[float, float, float, float]:
    """Return Mesa's and Volery's seconds a step, and their neighbours at the end."""
    side = math.sqrt(agents * AREA_EACH)
    model = BoidFlockers(
        agents, side, side, vision=VISION, separation=SEPARATION, seed=1
    )
    directions = np.array([boid.direction for boid in model.agents])
    world = volery.World(
        positions=[boid.position for boid in model.agents],
        velocities=directions / np.linalg.norm(directions, axis=1, keepdims=True),
        size=(side, side),
        perception=VISION,
        separation={"radius": SEPARATION},
        min_speed=1,
        max_speed=1,
        threads=1,
    )
    theirs, ours = seconds_a_step(model.step, steps), seconds_a_step(world.step, steps)
    seen = sum(len(boid.neighbors) for boid in model.agents) / agents
    return theirs, ours, seen, world.measure("mean_neighbors")


def main() -> None:
    """Print the best time of each system at each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, nargs="+", default=[200, 1000, 10_000])
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    options = parser.parse_args()
    if min(*options.agents, options.steps, options.rounds) <= 0:
        parser.error("every number must be above 0")

    print(f"{options.steps} steps, one thread, best of {options.rounds}:\n")
    print("| agents | Mesa, ms a step | Volery | ratio | neighbours at the end |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for agents in options.agents:
        rounds = [race(agents, options.steps) for _ in range(options.rounds)]
        theirs, ours, seen, felt = map(min, zip(*rounds, strict=True))
        times = f"{theirs * 1e3:,.1f} | {ours * 1e3:.4f} | {theirs / ours:,.0f}x"
        print(f"| {agents:,} | {times} | {seen:.1f} and {felt:.1f} |", flush=True)


if __name__ == "__main__":
    main()
