"""Crowds on RVO2, through PyPI's pyrvo.

Run alone, it times a crowd and prints the result as JSON: rvo.py START STEPS, where
each line of START is `x y wish_x wish_y radius`.
"""

import json
import math
import sys
import time
from typing import Any, NamedTuple

import numpy as np
import pyrvo  # type: ignore[import-untyped]
from numpy.typing import NDArray

DT = 0.05

# A row for each step and a column for each walker: x + iy, or NaN once it has left.
Track = NDArray[np.complex128]


class Setting(NamedTuple):
    """RVO2's parameters, in seconds, agents and metres."""

    time_horizon: float
    neighbors: int
    reach: float


class Walker(NamedTuple):
    """A row of Volery's table of walkers, and its group's goal radius."""

    x: float
    y: float
    goal_x: float
    goal_y: float
    radius: float
    speed: float
    goal_radius: float


def simulator(setting: Setting) -> Any:
    """Return a simulator whose new agents get this setting."""
    horizon, neighbors, reach = setting
    return pyrvo.RVOSimulator(DT, reach, neighbors, horizon, horizon, 1.0, 1.0)


def add(world: Any, position: tuple[float, float], radius: float, speed: float) -> int:
    """Add an agent at rest, and return its number."""
    agent = int(world.add_agent(position))
    world.set_agent_radius(agent, radius)
    world.set_agent_max_speed(agent, speed)
    return agent


def walk(walkers: list[Walker], steps: int, setting: Setting) -> Track:
    """Return the track of walkers who leave once they are within their goal radius."""
    world = simulator(setting)
    present = {add(world, (w.x, w.y), w.radius, w.speed): w for w in walkers}
    track = np.full((steps + 1, len(walkers)), np.nan, complex)
    for step in range(steps + 1):
        for agent, walker in list(present.items()):
            position = world.get_agent_position(agent)
            track[step, agent] = complex(position.x, position.y)
            dx, dy = walker.goal_x - position.x, walker.goal_y - position.y
            distance = math.hypot(dx, dy)
            scale = walker.speed / max(distance, walker.goal_radius)
            world.set_agent_pref_velocity(agent, (dx * scale, dy * scale))
            if distance <= walker.goal_radius:
                del present[agent]
                # RVO2 cannot remove an agent, so it is parked far from all others.
                world.set_agent_position(agent, (1e4 + 100 * agent, 1e4))
                world.set_agent_max_neighbors(agent, 0)
                world.set_agent_max_speed(agent, 0)
        if not present:
            break
        world.do_step()
    return track


def main(start: str, steps: str) -> None:
    """Time the steps alone: the wishes are constant, so Python does nothing between."""
    world = simulator(Setting(time_horizon=2, neighbors=6, reach=3))
    rows = np.loadtxt(start, ndmin=2).tolist()
    for x, y, wish_x, wish_y, radius in rows:
        agent = add(world, (x, y), radius, math.hypot(wish_x, wish_y))
        world.set_agent_pref_velocity(agent, (wish_x, wish_y))
    begun = time.perf_counter()
    for _ in range(int(steps)):
        world.do_step()
    rate = len(rows) * int(steps) / (time.perf_counter() - begun)
    print(json.dumps({"agent_steps_per_second": rate}))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
