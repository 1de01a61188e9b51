"""Scenes of any number of agents, in shapes that are awkward for a neighbour search or a route finder.

Each function writes any table that it needs in the current folder, and returns the scene's text. Unless its
shape says otherwise, a boid starts with 20 neighbours, and a walker with two square metres to itself.
"""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random


def side(agents: int) -> float:
    """The side of a square in which each of so many boids has 20 others within 50."""
    return math.sqrt(agents * math.pi * 50**2 / 20)


def world(*size: float, edges: str = "wrap") -> str:
    return f'[world]\nsize = {list(size)}\nedges = "{edges}"\n'


def square(agents: int, edges: str = "wrap") -> str:
    return world(side(agents), side(agents), edges=edges)


def cube(agents: int, radius: float = 50, edges: str = "wrap") -> str:
    return world(
        *[radius * (agents * 4 / 3 * math.pi / 20) ** (1 / 3)] * 3, edges=edges
    )


def group(agents: int, *keys: str, name: str = "all") -> str:
    return "\n".join([f"[groups.{name}]", f"count = {agents}", *keys, ""])


def listed(header: str, rows: Iterable[Iterable[float]], *keys: str) -> str:
    Path("start.csv").write_text(
        "\n".join([header, *(",".join(f"{x:.4f}" for x in row) for row in rows)])
    )
    return "\n".join(["[groups.all]", 'agents = "start.csv"', *keys, ""])


def circles(count: int, extent: float, radius: float) -> str:
    dice = Random(1)
    centers = ([dice.uniform(0, extent), dice.uniform(0, extent)] for _ in range(count))
    return "".join(
        f'[[obstacles]]\nshape = "circle"\ncenter = {at}\nradius = {radius}\n'
        for at in centers
    )


def ball(n: int) -> str:
    """One ball in a vast open world, with 500 neighbours each."""
    dice, radius = Random(1), 50 * math.sqrt(n / 500)
    polar = (
        (radius * math.sqrt(dice.random()), dice.uniform(0, math.tau)) for _ in range(n)
    )
    rows = (
        (r * math.cos(a), r * math.sin(a), -3 * math.sin(a), 3 * math.cos(a))
        for r, a in polar
    )
    return world(1e6, 1e6, edges="open") + listed("x,y,vx,vy", rows)


def stream(n: int, angle: float) -> str:
    """A file of boids, 20 wide and no more than 400,000 long."""
    dice, length = Random(1), min(5.0 * n, 4e5)
    cos, sin, width = math.cos(angle), math.sin(angle), 20
    files = math.ceil(5 * n / length)
    local = (
        (dice.uniform(0, length), dice.uniform(0, width) + 500 * (i % files))
        for i in range(n)
    )
    rows = ((u * cos - v * sin, u * sin + v * cos, 4 * cos, 4 * sin) for u, v in local)
    return world(1000, 1000, edges="open") + listed("x,y,vx,vy", rows)


def groups(n: int, together: bool) -> str:
    """Fifty groups that share one square, and flock either all together or each on its own."""
    mates = f"flock_with = {[f'g{g}' for g in range(50)] if together else []}"
    return square(n) + "".join(group(n // 50, mates, name=f"g{g}") for g in range(50))


def unequal(n: int) -> str:
    """Short-sighted boids, and one in a hundred who sees them from ten times as far."""
    few = group(n // 100, "perception = 500", 'flock_with = ["all"]', name="few")
    return square(n) + group(n - n // 100, 'flock_with = ["few"]') + few


def hunt(n: int, hunters: int, steering: str = "") -> str:
    hawks = group(hunters, 'chase = { target = "all" }', name="hawks")
    return (
        square(n) + group(n - hunters, steering or 'flee = { from = "hawks" }') + hawks
    )


def path(n: int) -> str:
    angles = (math.tau * corner / 200 for corner in range(200))
    points = [
        [side(n) * (0.5 + 0.4 * f(angle)) for f in (math.cos, math.sin)]
        for angle in angles
    ]
    return square(n) + group(n, f"path = {{ points = {points}, closed = true }}")


WALKER = 'model = "walker"'


def floor(n: int) -> str:
    return world(*[math.sqrt(2 * n)] * 2, edges="bounce")


def hall(n: int, *keys: str) -> str:
    return floor(n) + group(n, WALKER, *keys)


def doors(n: int, count: int) -> str:
    """The key for so many exits along the foot of a hall."""
    middles = (math.sqrt(2 * n) * (door + 0.5) / count for door in range(count))
    return f"exits = {[[[x - 1, 0], [x + 1, 1]] for x in middles]}"


def maze(n: int, *keys: str) -> str:
    """A maze of rooms 6 m wide, with one way between any two. It grows to 50 rooms a side, and then they do."""
    rooms = min(50, max(2, round(math.sqrt(2 * n) / 6)))
    dice, pitch = Random(1), math.sqrt(2 * n) / rooms
    walls = {
        (x, y, up)
        for x in range(rooms)
        for y in range(rooms)
        for up in (0, 1)
        if (x, y)[up]
    }
    seen, trail = {(0, 0)}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        if ways := [
            room
            for room in around
            if room not in seen and min(room) >= 0 and max(room) < rooms
        ]:
            u, v = dice.choice(ways)
            walls.remove((max(x, u), max(y, v), int(u == x)))
            seen.add((u, v))
            trail.append((u, v))
        else:
            trail.pop()
    box = '[[obstacles]]\nshape = "box"\ncenter = {}\nsize = {}\n'.format
    return hall(n, *keys) + "".join(
        box(
            [(x + up / 2) * pitch, (y + (1 - up) / 2) * pitch],
            [0.2 + up * pitch, 0.2 + (1 - up) * pitch],
        )
        for x, y, up in sorted(walls)
    )


def pillars(n: int, *keys: str) -> str:
    return hall(n, *keys) + circles(min(n // 20, 1000), math.sqrt(2 * n), 0.3)


def giants(n: int) -> str:
    """People, and one in a thousand who is ten times as wide and twice as fast."""
    few = group(max(1, n // 1000), WALKER, "radius = 2.5", "speed = 2.7", name="giants")
    return floor(n) + few + group(n - max(1, n // 1000), WALKER)


def families(n: int) -> str:
    young = group(n - n // 4, WALKER, 'mothers = "all"', "radius = 0.15", name="young")
    return floor(n) + group(n // 4, WALKER) + young


SHAPES: dict[str, Callable[[int], str]] = {
    "boids": lambda n: square(n) + group(n),
    "boids 3D": lambda n: cube(n) + group(n),
    "swarm": lambda n: cube(n, 2, "open") + group(n, 'model = "swarm"'),
    "vicsek": lambda n: (
        square(n) + group(n, 'model = "vicsek"', "radius = 50", "speed = 4")
    ),
    "couzin": lambda n: cube(n, 15) + group(n, 'model = "couzin"'),
    "spin": lambda n: cube(n, 1) + group(n, 'model = "spin"'),
    "seven nearest": lambda n: square(n) + group(n, "nearest = 7"),
    "narrow view": lambda n: (
        square(n) + group(n, "field_of_view = 120", "noise = 0.05")
    ),
    "dense ball": ball,
    "stream along x": lambda n: stream(n, 0),
    "stream along y": lambda n: stream(n, math.pi / 2),
    "stream aslant": lambda n: stream(n, 0.7),
    "empty world": lambda n: world(1e6, 1e6) + group(n),
    "empty world 3D": lambda n: world(1e5, 1e5, 1e5) + group(n),
    "50 groups": lambda n: groups(n, together=False),
    "50 groups as one": lambda n: groups(n, together=True),
    "unequal radii": unequal,
    "1% predators": lambda n: hunt(n, n // 100),
    "50% predators": lambda n: hunt(n, n // 2),
    "all follow 10": lambda n: hunt(n, 10, 'follow = { leader = "hawks" }'),
    "obstacles": lambda n: (
        square(n) + group(n) + circles(min(n // 10, 10_000), side(n), 10)
    ),
    "path": path,
    "wind and wander": lambda n: (
        square(n, "steer") + group(n, "wind = { direction = [1, 0] }", "wander = {}")
    ),
    "walkers": hall,
    "walkers, 20 exits": lambda n: hall(n, doors(n, 20)),
    "walkers, empty world": lambda n: (
        world(2e4, 2e4, edges="bounce") + group(n, WALKER)
    ),
    "walkers, giants": giants,
    "walkers, families": families,
    "maze, one exit": lambda n: maze(n, "exits = [[[0, 0], [2, 2]]]"),
    "maze, own goals": maze,
    "pillars, one exit": lambda n: pillars(n, doors(n, 1)),
    "pillars, own goals": pillars,
}
