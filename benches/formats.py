"""Time how many rows a second `volery run` writes in each trajectory format, stepping included.

Each rate is a run's rows over the wall time of its whole process. `none` writes no file, and `disk`
writes as many bytes as the Parquet file has and does nothing else, so those two bound the others.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

FORMATS = ["csv", "txt", "xyz", "parquet"]


def best_seconds(work: Callable[[], object], file: Path, rounds: int) -> float:
    seconds = []
    for _ in range(rounds):
        # Replacing a large file would add the time that it takes to free the old one.
        file.unlink(missing_ok=True)
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def fill(file: Path, size: int) -> None:
    block = bytes(1 << 18)
    with file.open("wb") as stream:
        for _ in range(size // len(block)):
            stream.write(block)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", default="target/release/volery", help="the program")
    parser.add_argument(
        "--agents", type=int, nargs="+", default=[1000, 100_000, 1_000_000]
    )
    parser.add_argument("--rows", type=int, default=20_000_000, help="of each run")
    parser.add_argument("--threads", default=None, help="by default one per core")
    parser.add_argument(
        "--rounds", type=int, default=3, help="of which the best counts"
    )
    parser.add_argument("--folder", help="where to write; by default the temporary one")
    options = parser.parse_args()
    volery = partial(subprocess.run, check=True, capture_output=True, text=True)

    print("million rows a second")
    print("".join(f"{word:>10}" for word in ["agents", "none", *FORMATS, "disk"]))
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        scene = Path(folder, "scene.toml")
        for agents in options.agents:
            bench = [options.volery, "bench", "--agents", str(agents), "--print-scene"]
            scene.write_text(volery(bench).stdout)
            frames = max(options.rows // agents, 1)
            run = [options.volery, "run", scene, "--steps", str(frames - 1)]
            run += ["--threads", options.threads] if options.threads else []
            print(f"{agents:>10}", end="")
            size = 0
            for kind in ["none", *FORMATS, "disk"]:
                file = Path(folder, f"out.{kind}")
                command = run if kind == "none" else [*run, "--out", file]
                work = (
                    partial(fill, file, size)
                    if kind == "disk"
                    else partial(volery, command)
                )
                seconds = best_seconds(work, file, options.rounds)
                print(f"{frames * agents / seconds / 1e6:>10.1f}", end="", flush=True)
                if file.exists():
                    size = file.stat().st_size
                    file.unlink()
            print()


if __name__ == "__main__":
    main()
