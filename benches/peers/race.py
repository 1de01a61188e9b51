"""What the comparisons share: running the systems, and a table of their rates."""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CARGO = ["cargo", "run", "--quiet", "--release", "--manifest-path"]
VOLERY = [*CARGO, "../../Cargo.toml", "--bin", "volery", "--"]


def output(command: list[str]) -> str:
    """Run a command in this folder, and return what it prints."""
    run = subprocess.run(
        command, cwd=HERE, stdout=subprocess.PIPE, text=True, check=False
    )
    if run.returncode != 0:
        sys.exit(f"`{' '.join(command)}` failed")
    return run.stdout


def rate(command: list[str]) -> float:
    """Run a benchmark, and return its million agent-steps per second."""
    result = json.loads(output(command))
    # Volery prints a list of cases.
    case = result[0] if isinstance(result, list) else result
    return float(case["agent_steps_per_second"]) / 1e6


def race(title: str, systems: dict[str, list[str]], rounds: int) -> None:
    """Run each system's benchmark in turn, and print a table of the best rates."""
    best = dict.fromkeys(systems, 0.0)
    for _ in range(rounds):
        for name, command in systems.items():
            best[name] = max(best[name], rate(command))

    print(f"{title}, one thread, best of {rounds}:\n")
    print("| system | million agent-steps/s | Volery's rate over it |")
    print("| --- | ---: | ---: |")
    for name, value in best.items():
        print(f"| {name} | {value:.2f} | {best['Volery'] / value:.1f}x |")
