"""Time a crowd on Volery and its peers, on one thread and from one start."""

import argparse
import os
import sys
import tempfile
import tomllib
from pathlib import Path

from race import CARGO, VOLERY, output, race


def start(scene: str) -> str:
    """Return the benchmark's walkers as the peers read them, in the order of rows."""
    groups = tomllib.loads(scene)["groups"]
    walkers = [
        (x, y, sign * groups[name]["speed"], groups[name]["radius"])
        for name, sign in [("east", 1), ("west", -1)]
        for x, y in groups[name]["agents"]
    ]
    # Neighbours on the floor are then near in memory too, which RVO2 gains by.
    walkers.sort(key=lambda walker: (int(walker[1]), walker[0]))
    return "".join(f"{x} {y} {wish} 0 {radius}\n" for x, y, wish, radius in walkers)


def main() -> None:
    """Print each system's best rate."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walkers", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    options = parser.parse_args()
    if min(options.walkers, options.steps, options.rounds) <= 0:
        parser.error("every number must be above 0")

    os.environ["OMP_NUM_THREADS"] = "1"
    bench = [*VOLERY, "bench", "--walkers", str(options.walkers)]
    steps = str(options.steps)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "start.txt")
        file.write_text(start(output([*bench, "--print-scene"])))
        systems = {
            "Volery": [*bench, "--steps", steps, "--threads", "1", "--json"],
            "dodgy_2d 0.5.5": [*CARGO, "dodgy/Cargo.toml", str(file), steps],
            "pyrvo 0.4.3": [sys.executable, "rvo.py", str(file), steps],
        }
        title = f"{options.walkers:,} walkers in counterflow, {steps} steps"
        race(title, systems, options.rounds)


if __name__ == "__main__":
    main()
