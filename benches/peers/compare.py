"""Time Volery and its peers in turn on one thread, and print a Markdown table.

Run it with a Python that has the packages in requirements.txt.
"""

import argparse
import sys

from race import CARGO, VOLERY, race


def commands(agents: str, neighbors: str, steps: str) -> dict[str, list[str]]:
    """Return the command that times each system."""
    case = ["--agents", agents, "--neighbors", neighbors, "--steps", steps]
    return {
        "Volery": [*VOLERY, "bench", "--json", *case, "--threads", "1"],
        "numba cell list": [sys.executable, "cell_list.py", agents, neighbors, steps],
        "krABMaga 0.6.2": [*CARGO, "krabmaga/Cargo.toml", agents, neighbors, steps],
    }


def main() -> None:
    """Print each system's best rate."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=100_000)
    parser.add_argument("--neighbors", type=float, default=20, help="at the start")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    options = parser.parse_args()
    if min(options.agents, options.neighbors, options.steps, options.rounds) <= 0:
        parser.error("every number must be above 0")

    systems = commands(str(options.agents), str(options.neighbors), str(options.steps))
    title = (
        f"{options.agents:,} agents, {options.neighbors:g} neighbours at the start, "
        f"{options.steps} steps"
    )
    race(title, systems, options.rounds)


if __name__ == "__main__":
    main()
