"""Time every model and feature in awkward shapes, on one thread, and print a Markdown table.

A step is in nanoseconds for each agent. The rest is the time of the whole command but for
stepping: reading the scene, placing agents, finding routes and the measures at the end.
"""

import argparse
import contextlib
import re
import tempfile
from pathlib import Path

from commands import print_row, print_table
from shape_scenes import SHAPES
from usage import run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", type=Path, default=Path("target/release/volery"))
    parser.add_argument(
        "--agents", type=int, nargs="+", default=[100, 10_000, 1_000_000]
    )
    parser.add_argument("--only", default="", help="a pattern for the shapes' names")
    options = parser.parse_args()
    program = options.volery.resolve()

    sizes = [f"{agents:,}" for agents in options.agents]
    columns = [f"step, {size}" for size in sizes] + [
        f"rest, {size}: ms" for size in sizes
    ]
    print_table("Shapes", ["shape", *columns, f"MB, {sizes[-1]}"])
    for name, shape in SHAPES.items():
        if not re.search(options.only, name):
            continue
        steps, rests = [], []
        for agents in options.agents:
            # Each such walker has a search of its own, so a million would take a quarter of an hour.
            if "own goals" in name and agents > 100_000:
                steps.append("")
                rests.append("")
                continue
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                Path("scene.toml").write_text(shape(agents))
                length = f"--steps={min(max(1_000_000 // agents, 5), 100)}"
                runs = [
                    run(program, "scene.toml", length)
                    for _ in range(1 if agents > 1000 else 5)
                ]
            rate = max(each.summary["agent_steps_per_second"] for each in runs)
            rest = min(each.seconds - each.summary["stepping_seconds"] for each in runs)
            steps.append(f"{1e9 / rate:,.0f}")
            rests.append(f"{rest * 1e3:,.0f}")
        print_row(
            [name, *steps, *rests, f"{runs[0].megabytes:,.0f}" if steps[-1] else ""]
        )


if __name__ == "__main__":
    main()
