"""Time one world of boids as one process and across MPI ranks, and estimate a billion agents from that.

The program must be built with `--features mpi`. Every process has one thread, and all stay on this machine.
"""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1"
    " --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo"
)
WIRES = {"shared memory": "self,vader", "TCP": "self,tcp"}

# The cluster of the estimate. The bandwidth is in bytes a second for each rank.
BILLION, RANKS, THREADS, BANDWIDTH = 1e9, 128, 8, 1e9


@dataclass
class Timing:
    """A run. All but its rate and hash are of its largest process."""

    rate: float
    hash: str
    agents: int
    halo: int
    sent_a_step: float
    peak_bytes: int


def time_run(command: list[str]) -> Timing:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    run = json.loads(output)
    loads = run.get("ranks", [{"agents": run["agents"], "halo": 0, "bytes_sent": 0}])
    agents, halo, sent = (max(load[key] for load in loads) for key in loads[0])
    rate, peak = run["agent_steps_per_second"], 1024 * usage.ru_maxrss
    return Timing(rate, run["hash"], agents, halo, sent / run["steps"], peak)


def estimate(timing: Timing, agents: int, dimensions: int) -> str:
    # At one density, a slab's faces grow with the world's cross-section, however many slabs there are.
    faces = (BILLION / agents) ** (1 - 1 / dimensions)
    held, sent = BILLION / RANKS + faces * timing.halo, faces * timing.sent_a_step
    held_now = timing.agents + timing.halo
    seconds = agents / timing.rate * held / held_now / THREADS + sent / BANDWIDTH
    memory = timing.peak_bytes * held / held_now
    return (
        f"estimate for a billion on {RANKS} ranks of {THREADS} threads: {1e3 * seconds:.0f} ms a step; each rank "
        f"holds {held / 1e6:.1f} million in {memory / 1e9:.2f} GB, and sends {sent / 1e6:.1f} MB a step"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", default="target/release/volery", help="the program")
    parser.add_argument("--agents", type=int, default=2_000_000)
    parser.add_argument("--dimensions", type=int, nargs="+", default=[2, 3])
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--steps", default="100")
    parser.add_argument("--rounds", type=int, default=3, help="the best counts")
    options = parser.parse_args()
    launchers: dict[str, list[str]] = {"one process": []}
    for wire, btl in WIRES.items():
        launcher = [*MPIRUN.split(), "--mca", "btl", btl, "-n", str(options.ranks)]
        launchers[f"{options.ranks} ranks, {wire}"] = launcher

    for dimensions in options.dimensions:
        case = f"--agents {options.agents} --dimensions {dimensions}".split()
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder, "scene.toml")
            bench = [options.volery, "bench", *case, "--print-scene"]
            scene.write_bytes(subprocess.check_output(bench))
            run = [options.volery, "run", str(scene), "--steps", options.steps]
            run += ["--threads", "1", "--json"]
            # They take turns, so that a change in the machine's load meets them all.
            rounds = [
                [time_run(launcher + run) for launcher in launchers.values()]
                for _ in range(options.rounds)
            ]
        if len({timing.hash for timings in rounds for timing in timings}) > 1:
            raise SystemExit("the hashes differ")
        best = [max(timings, key=lambda it: it.rate) for timings in zip(*rounds)]
        print(f"\n{options.agents:,} boids in {dimensions}D, hash {best[0].hash}")
        columns = ["ms a step", "speed-up", "halo", "sent a step", "peak MB"]
        print(" " * 24 + "".join(f"{column:>13}" for column in columns))
        for name, it in zip(launchers, best):
            print(
                f"{name:24}{1e3 * options.agents / it.rate:13.1f}{it.rate / best[0].rate:13.2f}"
                f"{it.halo:13,}{it.sent_a_step:13,.0f}{it.peak_bytes / 1e6:13.0f}"
            )
        print(estimate(best[-1], options.agents, dimensions))


if __name__ == "__main__":
    main()
